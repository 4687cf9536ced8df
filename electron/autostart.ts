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

/** macOS starts a login item with no arguments, so from a checkout it would open bare Electron. */
export function loginObstacle(platform: NodeJS.Platform, isPackaged: boolean): string | null {
  return platform === 'darwin' && !isPackaged
    ? 'On macOS, only the installed app can start at login. `npm run package` builds it.'
    : null;
}

/** The system may refuse a login item without a word, as macOS does an unsigned app's, so it is read back. */
export function loginFault(wanted: boolean, found: { openAtLogin: boolean; status?: string }): string | null {
  if (found.openAtLogin === wanted) return null;
  if (found.status === 'requires-approval')
    return 'macOS wants your approval first: allow Reflex Desk in System Settings, General, Login Items.';
  return `The system did not take the change. ${wanted ? 'Add Reflex Desk to' : 'Remove Reflex Desk from'} its login items yourself.`;
}
