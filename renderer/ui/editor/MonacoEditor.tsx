import { type ReactNode, useEffect, useEffectEvent, useReducer, useRef, useState } from 'react';
import { plainText, withEndingsOf } from '../../../shared/line-endings.ts';
import { EDITOR_OPTIONS, modelFor, monaco } from './monaco.ts';
import type { EditorProps } from './props.ts';

interface Mounted {
  code: monaco.editor.IStandaloneCodeEditor;
  diff?: monaco.editor.IStandaloneDiffEditor;
  dispose(): void;
}

function mountPlain(element: HTMLElement, path: string, value: string): Mounted {
  const model = modelFor(path, value);
  const code = monaco.editor.create(element, { ...EDITOR_OPTIONS, model, ariaLabel: path });
  return { code, dispose: () => [code, model].forEach((part) => part.dispose()) };
}

function mountDiff(element: HTMLElement, path: string, value: string, before: string): Mounted {
  const [original, modified] = [modelFor(path, before), modelFor(path, value)];
  const diff = monaco.editor.createDiffEditor(element, {
    ...EDITOR_OPTIONS,
    originalAriaLabel: `${path}, before`,
    modifiedAriaLabel: path,
    ignoreTrimWhitespace: false,
    renderOverviewRuler: false,
    renderGutterMenu: false,
    lineDecorationsWidth: 18,
    renderMarginRevertIcon: false,
    renderSideBySideInlineBreakpoint: 640,
    hideUnchangedRegions: { enabled: true, minimumLineCount: 30 },
  });
  // Monaco makes every tooltip through the newest editor's services, and a diff editor takes its own with it
  // when it closes. A plain editor's last for ever.
  monaco.editor.create(document.createElement('div'), { model: null }).dispose();
  const view = diff.createViewModel({ original, modified });
  diff.setModel(view);
  // Revealing moves the cursor, and the diff may arrive after typing has begun.
  void view.waitForDiff().then(() => diff.getModifiedEditor().hasTextFocus() || diff.revealFirstDiff());
  return {
    code: diff.getModifiedEditor(),
    diff,
    dispose: () => [diff, view, original, modified].forEach((part) => part.dispose()),
  };
}

/** Tabbing through the page must not type into a file: Tab indents only once the operator has moved the cursor. Escape leaves. */
function letKeyboardOut(code: monaco.editor.IStandaloneCodeEditor, host: HTMLElement): void {
  const tabLeaves = (tabFocusMode: boolean): void => code.updateOptions({ tabFocusMode });
  tabLeaves(true);
  code.onDidChangeCursorPosition(() => code.hasTextFocus() && tabLeaves(false));
  code.onDidBlurEditorText(() => tabLeaves(true));
  code.addAction({
    id: 'leave',
    label: 'Leave the editor',
    keybindings: [monaco.KeyCode.Escape],
    precondition: '!suggestWidgetVisible && !findWidgetVisible',
    run: () => host.focus(),
  });
}

const textOf = (code: monaco.editor.ICodeEditor): string =>
  code.getValue({ preserveBOM: true, lineEnding: '\n' });

export default function MonacoEditor({
  path,
  value,
  onChange,
  before,
  inline,
  attach,
}: EditorProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [mounted, setMounted] = useState<Mounted | null>(null);
  const [mounts, remount] = useReducer((count: number) => count + 1, 0);
  /** Texts that the operator typed and the parent has yet to hand back: a late one must not overwrite newer typing. */
  const typed = useRef<string[]>([]);
  const latestValue = useEffectEvent(() => value);
  /** Monaco holds one kind of line ending, so it gets the plain text, and edits take their endings from this. */
  const source = useRef(value);
  const hadFocus = useRef(false);
  const changed = useEffectEvent((plain: string) => {
    const text = withEndingsOf(source.current, plain);
    typed.current.push(text);
    onChange?.(text);
  });
  const readOnly = onChange === undefined;

  useEffect(() => {
    const host = element.current as HTMLElement;
    source.current = latestValue();
    const text = plainText(source.current);
    const next =
      before === undefined
        ? mountPlain(host, path, text)
        : mountDiff(host, path, text, plainText(before ?? ''));
    if (hadFocus.current) next.code.focus();
    next.code.onDidChangeModelContent(({ isFlush }) => isFlush || changed(textOf(next.code)));
    letKeyboardOut(next.code, host);
    setMounted(next);
    return () => {
      hadFocus.current = next.code.hasTextFocus();
      next.dispose();
    };
  }, [path, before, mounts]);

  useEffect(() => {
    const echo = typed.current.indexOf(value);
    typed.current = echo < 0 ? [] : typed.current.slice(echo + 1);
    if (echo >= 0 || !mounted?.code.getModel()) return;
    source.current = value;
    if (textOf(mounted.code) === plainText(value)) return;
    // Monaco throws if a diff that it is still computing arrives for a text that has been replaced.
    if (mounted.diff) remount();
    else mounted.code.setValue(plainText(value));
  }, [mounted, value]);

  useEffect(() => {
    if (!mounted?.code.getModel()) return;
    mounted.diff?.updateOptions({
      readOnly,
      renderSideBySide: !inline && before !== null,
      useInlineViewWhenSpaceIsLimited: inline === undefined,
    });
    // After the diff's options, which clear the labels of its two sides, and never give the left its wrapping back.
    mounted.diff
      ?.getOriginalEditor()
      .updateOptions({ ariaLabel: `${path}, before`, wordWrapOverride2: 'inherit' });
    mounted.code.updateOptions({ readOnly, ariaLabel: path });
  }, [mounted, readOnly, inline, before, path]);

  useEffect(() => (mounted?.code.getModel() ? attach?.(mounted.code) : undefined), [mounted, attach]);

  return <div ref={element} tabIndex={-1} style={{ position: 'absolute', inset: 0, outline: 'none' }} />;
}
