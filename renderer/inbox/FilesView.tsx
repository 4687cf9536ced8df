import { FileDiff } from 'lucide-react';
import type { editor } from 'monaco-editor/editor';
import { lazy, type ReactNode, Suspense, useCallback, useEffect, useRef } from 'react';
import { useSearch } from 'wouter';
import { hasConflict, resolveConflicts } from '../../shared/conflicts.ts';
import type { ProposalFile, Review } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { SkillActions } from '../library/SkillActions.tsx';
import { ReflexOutline } from '../reflex-review/outline/ReflexOutline.tsx';
import { Badge, Button, Segmented } from '../ui/controls.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Empty, Loading, Notice } from '../ui/layout.tsx';
import { expectTyping, useShortcut } from '../ui/shortcuts.ts';
import { usePreferences } from './preferences.ts';
import { reflexFileOf } from './reflex-file.ts';
import type { Edits } from './unsaved.ts';

const Preview = lazy(() => import('./Preview.tsx'));

/** The file being shown, and a line to bring into view. */
export interface FilePosition {
  path?: string;
  line?: number;
  /** Markdown as it reads, or a reflex in plain words; a reflex opens so unless this is false. */
  preview?: boolean;
}

function changeOf({ before, after, note, archived }: ProposalFile): string {
  if (before === null) return 'new';
  if (after === null) return archived ? 'archived' : 'deleted';
  return before === after && !note ? 'unchanged' : 'changed';
}

/** A job's prompt stands first in its reflex, and may fill the editor. */
function revealSteps(code: editor.IStandaloneCodeEditor): void {
  const lineNumber =
    (code
      .getModel()
      ?.getLinesContent()
      .findIndex((line) => line.startsWith('steps:')) ?? -1) + 1;
  if (code.getTopForLineNumber(lineNumber) < code.getLayoutInfo().height / 2) return;
  code.setPosition({ lineNumber, column: 1 });
  code.revealLineNearTop(lineNumber);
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
      {file.after === null && <Badge>{changeOf(file)}</Badge>}
      {changed > 1 && <Badge tone="accent">{plural(changed, 'file')}</Badge>}
    </>
  );
}

interface Props {
  review: Review;
  edits: Edits;
  place: FilePosition;
  onPlace: (place: FilePosition) => void;
}

export function FilesView({ review: { files, proposal, actions }, edits, place, onPlace }: Props): ReactNode {
  const layout = usePreferences((preferences) => preferences.layout);
  const setPreviewing = (preview: boolean): void => onPlace({ path: place.path, preview });
  const code = useRef<editor.IStandaloneCodeEditor>(null);
  const opensToEdit = useSearch() === 'edit';
  const wantsFocus = useRef(opensToEdit);
  const reflex = reflexFileOf({ files, proposal });
  const file = files.find(({ path }) => path === place.path) ?? reflex ?? files[0];
  const editable = !!file?.editable && isWaiting(proposal);
  const isReflex = editable && proposal.kind === 'reflex';
  const isMarkdown = /\.md$/i.test(file?.path ?? '');
  const hasOutline = reflex !== undefined && file === reflex;
  const preview = hasOutline
    ? (place.preview ?? (!opensToEdit && !place.line && !hasConflict(reflex.after ?? '')))
    : !!place.preview && isMarkdown;

  const attach = useCallback(
    (attached: editor.IStandaloneCodeEditor) => {
      code.current = attached;
      const focus = (): void => {
        if (wantsFocus.current) attached.focus();
        wantsFocus.current = false;
      };
      // Completion is ready before the first key.
      if (isReflex)
        void import('../reflex-review/language.ts')
          .then(({ assistReflex }) => assistReflex(attached))
          .then(focus);
      else focus();
      if (!place.line) return hasOutline && !file?.before ? revealSteps(attached) : undefined;
      attached.setSelection({
        startLineNumber: place.line,
        startColumn: 1,
        endLineNumber: place.line + 1,
        endColumn: 1,
      });
      attached.revealLineInCenter(place.line);
    },
    [place, isReflex, hasOutline, file?.before],
  );
  useEffect(() => {
    if (opensToEdit) expectTyping();
  }, [opensToEdit]);
  const edit = (): void => {
    expectTyping();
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
  useShortcut(
    'p',
    hasOutline ? 'Plain words or the file' : 'Preview Markdown',
    () => setPreviewing(!preview),
    { enabled: isMarkdown || hasOutline },
  );

  if (proposal.fault?.code === 'unknown_action') {
    return (
      <Empty icon={FileDiff} title="Its changes cannot be shown">
        Hermes can still apply it.
      </Empty>
    );
  }
  if (!file && actions.length > 0) return <SkillActions actions={actions} />;
  if (!file) {
    return (
      <Empty icon={FileDiff} title="No file changes">
        {proposal.fault ? 'Reject it to clear the record away.' : proposal.summary}
      </Empty>
    );
  }
  const text = edits.texts[file.path] ?? file.after ?? '';
  const change = (next: string): void => edits.change(file.path, next);
  const isOneText = hasOutline && changeOf(file) !== 'changed';
  const views = [
    ...(hasOutline ? [{ id: 'preview', label: 'Plain words' } as const] : []),
    ...(isOneText
      ? [{ id: layout, label: 'File' }]
      : [{ id: 'inline', label: 'Inline' } as const, { id: 'split', label: 'Side by side' } as const]),
    ...(isMarkdown ? [{ id: 'preview', label: 'Preview' } as const] : []),
  ];
  return (
    <>
      <div className="row inbox-filebar">
        <FileChooser
          files={files}
          file={file}
          onChoose={(path) => onPlace({ path, preview: place.preview })}
        />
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
      {preview && hasOutline ? (
        <div className="inbox-outline" role="region" aria-label="The reflex in plain words" tabIndex={0}>
          {!isOneText && (
            <Notice action={<Button onClick={() => setPreviewing(false)}>Show the change</Button>}>
              This is the reflex as it would be after the change.
            </Notice>
          )}
          <ReflexOutline id={proposal.id} yaml={text} onChange={editable ? change : undefined} />
        </div>
      ) : preview ? (
        <Suspense fallback={<Loading />}>
          <Preview text={file.after === null ? (file.before ?? '') : text} />
        </Suspense>
      ) : (
        <div className="inbox-editor" data-change={changeOf({ ...file, archived: false })}>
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
