// Monaco is large: only code that is itself loaded on demand may import this file.
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/markdown/register';
import 'monaco-editor/languages/definitions/python/register';
import 'monaco-editor/languages/definitions/shell/register';
import 'monaco-editor/languages/definitions/yaml/register';
import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import { useTheme } from '../theme.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

function token(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  // The build shortens #ffffff to #fff, which Monaco refuses.
  return value.replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
}

function applyTheme(): void {
  const rule = (name: string, colour: string): monaco.editor.ITokenThemeRule => ({
    token: name,
    foreground: token(colour),
  });
  monaco.editor.defineTheme('desk', {
    base: useTheme.getState().dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      rule('', 'text'),
      rule('comment', 'text-muted'),
      rule('keyword', 'accent'),
      rule('type', 'accent'),
      rule('number', 'warn'),
      rule('variable', 'warn'),
      { token: 'strong', fontStyle: 'bold' },
      { token: 'emphasis', fontStyle: 'italic' },
    ],
    colors: {
      'editor.background': token('bg'),
      'editor.foreground': token('text'),
      'editorLineNumber.foreground': token('text-muted'),
      'editorLineNumber.dimmedForeground': token('text-muted'),
      'editorLineNumber.activeForeground': token('text'),
      'editorWidget.background': token('bg-subtle'),
      'diffEditor.insertedLineBackground': token('good-soft'),
      'diffEditor.removedLineBackground': token('bad-soft'),
      'diffEditor.insertedTextBackground': `${token('good')}1c`,
      'diffEditor.removedTextBackground': `${token('bad')}1c`,
      'diffEditor.unchangedRegionBackground': token('bg-subtle'),
      'diffEditor.diagonalFill': token('border'),
    },
  });
  monaco.editor.setTheme('desk');
}

applyTheme();
useTheme.subscribe(applyTheme);

export const EDITOR_OPTIONS = {
  automaticLayout: true,
  fontFamily: token('mono'),
  fontSize: 12,
  lineHeight: 19,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  wordBasedSuggestions: 'off',
  scrollBeyondLastLine: false,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  links: false,
  unusualLineTerminators: 'off',
  tabSize: 2,
  padding: { top: 8, bottom: 8 },
  renderLineHighlight: 'none',
  overviewRulerLanes: 0,
  fixedOverflowWidgets: true,
  stickyScroll: { enabled: false },
  bracketPairColorization: { enabled: false },
  scrollbar: { alwaysConsumeMouseWheel: false, useShadows: false, verticalScrollbarSize: 10 },
} satisfies monaco.editor.IStandaloneEditorConstructionOptions;

let models = 0;

/** A model whose language follows from the file's name, and whose `uri.path` ends in `path`. */
export function modelFor(path: string, text: string): monaco.editor.ITextModel {
  const uri = monaco.Uri.from({ scheme: 'desk', path: `/${++models}/${path}` });
  const model = monaco.editor.createModel(text, path.endsWith('.json') ? 'yaml' : undefined, uri);
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

export { monaco };
