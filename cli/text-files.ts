import { writeFileSync } from 'node:fs';
import { fileText } from '../engine/text/decode.ts';
import { messageOf, Refusal } from '../shared/reason.ts';

/** With `exact`, a byte-order mark is kept. */
export function readText(file: string, { exact = false } = {}): string {
  try {
    return fileText(file, { strict: true, exact });
  } catch (error) {
    throw new Refusal('unreadable', `${file} cannot be read as UTF-8 text: ${messageOf(error)}`);
  }
}

export function writeText(file: string, text: string): void {
  try {
    writeFileSync(file, text, { mode: 0o600 });
  } catch (error) {
    throw new Refusal('unwritable', `${file} cannot be written: ${messageOf(error)}`);
  }
}
