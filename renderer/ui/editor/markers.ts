import type { FileError } from '../../../shared/reflex/file.ts';
import { monaco } from './monaco.ts';

type Model = monaco.editor.ITextModel;
type Check = (text: string) => Promise<FileError[]>;

const CHECK_AFTER_MS = 150;
const watched = new WeakSet<Model>();

async function mark(model: Model, errorsIn: Check): Promise<void> {
  const version = model.getVersionId();
  // The banner already says when the engine cannot be reached.
  const errors = await errorsIn(model.getValue()).catch(() => []);
  if (model.isDisposed() || model.getVersionId() !== version) return;
  const markers = errors.map(({ message, line, column, end_line, end_column }) => ({
    message,
    severity: monaco.MarkerSeverity.Error,
    startLineNumber: line,
    startColumn: column,
    endLineNumber: end_line,
    endColumn: end_column,
  }));
  monaco.editor.setModelMarkers(model, 'desk', markers);
}

/** Underlines a text's errors during typing, for as long as its model lives. */
export function markErrors(model: Model | null, errorsIn: Check): void {
  if (!model || model.isDisposed() || watched.has(model)) return;
  watched.add(model);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const check = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => model.isDisposed() || void mark(model, errorsIn), CHECK_AFTER_MS);
  };
  model.onDidChangeContent(check);
  check();
}
