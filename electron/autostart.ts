import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** One word of a desktop entry's `Exec`: quoted for the launcher, then escaped again as the file's string. */
function execWord(word: string): string {
  return `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%');
}

/** Windows joins a login item's arguments as they are, so each is quoted; a final backslash would escape its quote. */
export function windowsArgument(word: string): string {
  return `"${word.replace(/\\+$/, '$&$&')}"`;
}

/** Start at login on Linux, where Electron has no call for it: an XDG autostart entry, or none for null. */
export function setAutostart(configHome: string, command: string[] | null): void {
  const folder = join(configHome, 'autostart');
  const file = join(folder, 'reflex-desk.desktop');
  if (command === null) return rmSync(file, { force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    file,
    `[Desktop Entry]\nType=Application\nName=Reflex Desk\nExec=${command.map(execWord).join(' ')}\n`,
  );
}
