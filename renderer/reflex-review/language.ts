import { completionsAt } from '../../shared/reflex/completion.ts';
import { client } from '../api.ts';
import { markErrors } from '../ui/editor/markers.ts';
import { monaco } from '../ui/editor/monaco.ts';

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

/** Gives an editor that holds a reflex file completion and inline errors, for as long as its model lives. */
export function assistReflex(editor: monaco.editor.IStandaloneCodeEditor): void {
  const model = editor.getModel();
  if (!model || reflexModels.has(model)) return;
  reflexModels.add(model);
  editor.updateOptions({ quickSuggestions: { other: true, strings: true }, suggest: { showWords: false } });
  markErrors(model, (yaml) => client.reflexes.errors({ yaml }));
}
