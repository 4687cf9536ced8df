import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../layout.tsx';
import type { EditorProps } from './props.ts';

const MonacoEditor = lazy(() => import('./MonacoEditor.tsx'));

/** A file or a diff in Monaco, which is loaded the first time one is shown. */
export function Editor(props: EditorProps): ReactNode {
  const size =
    props.height === undefined ? { flex: 1, minHeight: 120 } : { flex: 'none', height: props.height };
  return (
    <div style={{ position: 'relative', minWidth: 0, ...size }}>
      <Suspense fallback={<Loading />}>
        <MonacoEditor {...props} />
      </Suspense>
    </div>
  );
}
