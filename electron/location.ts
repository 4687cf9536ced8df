interface MacApp {
  isPackaged: boolean;
  isInApplicationsFolder(): boolean;
  moveToApplicationsFolder(): boolean;
}

export const MOVE_DIALOG = {
  message: 'Move Reflex Desk to the Applications folder?',
  detail:
    'Hermes starts the desk by its path to run a reflex. From a disk image or the Downloads folder, macOS gives it a path that does not last.',
  buttons: ['Move to Applications', 'Quit'],
  cancelId: 1,
};

/** Whether the app may start where it is. If it moves, macOS starts it again from its new place. */
export function settleLocation(platform: NodeJS.Platform, app: MacApp, agrees: () => boolean): boolean {
  if (platform !== 'darwin' || !app.isPackaged || app.isInApplicationsFolder()) return true;
  if (agrees()) app.moveToApplicationsFolder();
  return false;
}
