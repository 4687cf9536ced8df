import type { editor } from 'monaco-editor/editor';

export interface EditorProps {
  /** Names the file, which chooses the language. */
  path: string;
  value: string;
  /** Without it the text is read-only. */
  onChange?: (value: string) => void;
  /** With this text (null for a new file), it shows a diff from it to `value`. */
  before?: string | null;
  /** Left out, a diff is side by side where there is room. */
  inline?: boolean;
  /** In pixels; without it, it fills a flex column. */
  height?: number;
  /** Given the editor that holds `value`, to add completion or markers. Keep its identity stable. */
  attach?: (editor: editor.IStandaloneCodeEditor) => (() => void) | void;
}
