import { lazy, type ReactNode, Suspense, useMemo } from 'react';
import { unseenChanges } from '../../../shared/line-endings.ts';
import { Loading, Notice } from '../layout.tsx';
import type { EditorProps } from './props.ts';

const MonacoEditor = lazy(() => import('./MonacoEditor.tsx'));

/** A file or a diff in Monaco, which is loaded the first time one is shown. */
export function Editor(props: EditorProps): ReactNode {
  const size =
    props.height === undefined ? { flex: 1, minHeight: 120 } : { flex: 'none', height: props.height };
  const { before, value } = props;
  const unseen = useMemo(() => (before && value ? unseenChanges(before, value) : []), [before, value]);
  return (
    <>
      {unseen.length > 0 && <Notice>The diff does not show a change to {unseen.join(', and to ')}.</Notice>}
      <div style={{ position: 'relative', minWidth: 0, ...size }}>
        <Suspense fallback={<Loading />}>
          <MonacoEditor {...props} />
        </Suspense>
      </div>
    </>
  );
}
