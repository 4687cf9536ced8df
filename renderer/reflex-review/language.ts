import { completionsAt } from '../../shared/reflex/completion.ts';
import { client } from '../api.ts';
import { monaco } from '../ui/editor/monaco.ts';

const CHECK_AFTER_MS = 150;
const reflexModels = new WeakSet<monaco.editor.ITextModel>();

monaco.languages.registerCompletionItemProvider('yaml', {
  triggerCharacters: ['{', '.'],
  provideCompletionItems(model, position) {
    if (!reflexModels.has(model)) return { suggestions: [] };
    const [text, offset] = [model.getValue(), model.getOffsetAt(position)];
    const { lineNumber, column } = position;
    const typed = /\w[\w.-]*$/.exec(model.getLineContent(lineNumber).slice(0, column - 1))?.[0] ?? '';
    const range = new monaco.Range(lineNumber, column - typed.length, lineNumber, column);
    const suggestions = completionsAt(text.slice(0, offset), text.slice(offset)).map(
      ({ label, insert, detail }, index) => ({
        label,
        detail,
        range,
        insertText: insert,
        kind: monaco.languages.CompletionItemKind[insert.endsWith(': ') ? 'Property' : 'Variable'],
        sortText: String(index).padStart(3, '0'),
      }),
    );
    return { suggestions };
  },
});

async function markErrors(model: monaco.editor.ITextModel): Promise<void> {
  const version = model.getVersionId();
  // The banner already says when the engine cannot be reached.
  const errors = await client.reflexes.errors({ yaml: model.getValue() }).catch(() => []);
  if (model.isDisposed() || model.getVersionId() !== version) return;
  const markers = errors.map(({ message, line, column, end_line, end_column }) => ({
    message,
    severity: monaco.MarkerSeverity.Error,
    startLineNumber: line,
    startColumn: column,
    endLineNumber: end_line,
    endColumn: end_column,
  }));
  monaco.editor.setModelMarkers(model, 'reflex', markers);
}

/** Gives an editor that holds a reflex file completion and inline errors, for as long as its model lives. */
export function assistReflex(editor: monaco.editor.IStandaloneCodeEditor): void {
  const model = editor.getModel();
  if (!model || reflexModels.has(model)) return;
  reflexModels.add(model);
  editor.updateOptions({ quickSuggestions: { other: true, strings: true }, suggest: { showWords: false } });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const check = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => model.isDisposed() || void markErrors(model), CHECK_AFTER_MS);
  };
  model.onDidChangeContent(check);
  check();
}
