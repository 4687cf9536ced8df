import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { Refusal } from '../../shared/reason.ts';

interface Decoding {
  /** Keeps a byte order mark, so that the text encodes to the same bytes again. */
  exact?: boolean;
  /** Throws at bytes that are not UTF-8, which otherwise become U+FFFD. */
  strict?: boolean;
}

/** The one place where bytes become text. It is always UTF-8, and line endings are left alone. */
export function decode(bytes: Uint8Array, { exact = false, strict = false }: Decoding = {}): string {
  return new TextDecoder('utf-8', { fatal: strict, ignoreBOM: exact }).decode(bytes);
}

export const fileText = (file: string | number, how?: Decoding): string => decode(readFileSync(file), how);

/** For text that is shown or compared as it is. No file reads as an empty one. */
export const exactText = (bytes: Uint8Array | null): string => (bytes ? decode(bytes, { exact: true }) : '');

/** For text that goes back into its file, where bytes that are not UTF-8 would be lost. */
export function textToEdit(bytes: Uint8Array | null, name: string): string {
  if (bytes && !isUtf8(bytes)) throw new Refusal('not_text', `${name} is not UTF-8 text. Save it as UTF-8.`);
  return exactText(bytes);
}

/** `exactText`, or null for a binary file. */
export function textOrNull(bytes: Uint8Array | null | undefined): string | null {
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? exactText(bytes) : null;
}
