import { FileDiff } from 'lucide-react';
import type { editor } from 'monaco-editor/editor';
import { lazy, type ReactNode, Suspense, useCallback, useRef } from 'react';
import { useSearch } from 'wouter';
import { hasConflict, resolveConflicts } from '../../shared/conflicts.ts';
import type { ProposalFile, Review } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { Badge, Button, Segmented } from '../ui/controls.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Empty, Loading, Notice } from '../ui/layout.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { usePreferences } from './preferences.ts';
import type { Edits } from './unsaved.ts';

const Preview = lazy(() => import('./Preview.tsx'));

/** The file being shown, and a line to bring into view. */
export interface Place {
  path?: string;
  line?: number;
  preview?: boolean;
}

function changeOf({ before, after, note }: ProposalFile): string {
  if (before === null) return 'new';
  if (after === null) return 'deleted';
  return before === after && !note ? 'unchanged' : 'changed';
}

function Conflict({ text, onChange }: { text: string; onChange: (text: string) => void }): ReactNode {
  return (
    <Notice tone="warn">
      <div className="row wrap">
        <span className="grow">Edit the marked conflict, or keep:</span>
        {(['proposed', 'current', 'both'] as const).map((side) => (
          <Button key={side} onClick={() => onChange(resolveConflicts(text, side))}>
            {side.replace(/^./, (letter) => letter.toUpperCase())}
          </Button>
        ))}
      </div>
    </Notice>
  );
}

function FileChooser({
  files,
  file,
  onChoose,
}: {
  files: ProposalFile[];
  file: ProposalFile;
  onChoose: (path: string) => void;
}): ReactNode {
  const step = (by: number): void => onChoose((files[files.indexOf(file) + by] ?? file).path);
  useShortcut(']', 'Next file', () => step(1), { enabled: files.length > 1 });
  useShortcut('[', 'Previous file', () => step(-1), { enabled: files.length > 1 });
  const changed = files.filter((one) => changeOf(one) !== 'unchanged').length;
  if (files.length === 1) {
    return (
      <>
        <span className="mono truncate">{file.path}</span>
        {changeOf(file) !== 'changed' && <Badge>{changeOf(file)}</Badge>}
      </>
    );
  }
  return (
    <>
      <select
        className="mono truncate"
        aria-label="File"
        value={file.path}
        onChange={(event) => onChoose(event.target.value)}
      >
        {files.map((one) => (
          <option key={one.path} value={one.path}>
            {one.path} ({changeOf(one)})
          </option>
        ))}
      </select>
      {changed > 1 && <Badge tone="accent">{plural(changed, 'file')}</Badge>}
    </>
  );
}

interface Props {
  review: Review;
  edits: Edits;
  place: Place;
  onPlace: (place: Place) => void;
}

export function FilesView({ review: { files, proposal }, edits, place, onPlace }: Props): ReactNode {
  const layout = usePreferences((preferences) => preferences.layout);
  const setPreviewing = (preview: boolean): void => onPlace({ path: place.path, preview });
  const code = useRef<editor.IStandaloneCodeEditor>(null);
  const wantsFocus = useRef(useSearch() === 'edit');
  const file = files.find(({ path }) => path === place.path) ?? files[0];
  const editable = !!file?.editable && isWaiting(proposal);
  const isReflex = editable && proposal.kind === 'reflex';
  const isMarkdown = /\.md$/i.test(file?.path ?? '');
  const preview = !!place.preview && isMarkdown;

  const attach = useCallback(
    (attached: editor.IStandaloneCodeEditor) => {
      code.current = attached;
      if (isReflex)
        void import('../reflex-review/language.ts').then(({ assistReflex }) => assistReflex(attached));
      if (wantsFocus.current) attached.focus();
      wantsFocus.current = false;
      if (!place.line) return;
      attached.setSelection({
        startLineNumber: place.line,
        startColumn: 1,
        endLineNumber: place.line + 1,
        endColumn: 1,
      });
      attached.revealLineInCenter(place.line);
    },
    [place, isReflex],
  );
  const edit = (): void => {
    wantsFocus.current = preview || !code.current;
    setPreviewing(false);
    if (!preview) code.current?.focus();
  };
  const show = (view: 'inline' | 'split' | 'preview'): void => {
    setPreviewing(view === 'preview');
    if (view !== 'preview') usePreferences.setState({ layout: view });
  };
  useShortcut('e', 'Edit the proposal', edit, { enabled: editable });
  useShortcut('v', 'Inline or side by side', () => show(layout === 'inline' ? 'split' : 'inline'));
  useShortcut('p', 'Preview Markdown', () => setPreviewing(!preview), { enabled: isMarkdown });

  if (!file) {
    return (
      <Empty icon={FileDiff} title="No file changes">
        {proposal.fault ? 'Reject it to clear the record away.' : proposal.summary}
      </Empty>
    );
  }
  const text = edits.texts[file.path] ?? file.after ?? '';
  const change = (next: string): void => edits.change(file.path, next);
  const views = [
    { id: 'inline', label: 'Inline' } as const,
    { id: 'split', label: 'Side by side' } as const,
    ...(isMarkdown ? [{ id: 'preview', label: 'Preview' } as const] : []),
  ];
  return (
    <>
      <div className="row inbox-filebar">
        <FileChooser files={files} file={file} onChoose={(path) => onPlace({ path, preview })} />
        {file.note && <Badge>{file.note}</Badge>}
        <span className="grow" />
        {editable && (
          <Button variant="quiet" shortcut="e" onClick={edit}>
            Edit
          </Button>
        )}
        <Segmented label="View" value={preview ? 'preview' : layout} options={views} onChange={show} />
      </div>
      {editable && hasConflict(text) && <Conflict text={text} onChange={change} />}
      {preview ? (
        <Suspense fallback={<Loading />}>
          <Preview text={file.after === null ? (file.before ?? '') : text} />
        </Suspense>
      ) : (
        <div className="inbox-editor" data-change={changeOf(file)}>
          <Editor
            path={file.path}
            before={file.before}
            value={text}
            inline={layout === 'inline' || file.after === null}
            onChange={editable ? change : undefined}
            attach={attach}
          />
        </div>
      )}
    </>
  );
}
