import type { Command } from 'commander';
import { chosenHome, dataFolder } from '../../engine/app/launch.ts';
import { restoreDesk } from '../../engine/app/restore.ts';
import { type Backup, listBackups } from '../../engine/store/backups.ts';
import { deskFolder } from '../../engine/store/desk.ts';
import type { Restored } from '../../engine/store/restore.ts';
import { currentActor } from '../actor.ts';
import { type Globals, print } from '../command.ts';
import { table } from '../terminal.ts';

function backupTable(backups: Backup[]): string {
  return table(
    backups,
    [
      { title: 'backup', cell: (backup) => backup.name },
      { title: 'made at', cell: (backup) => backup.at },
    ],
    'There are no backups yet.',
  );
}

function report(restored: Restored[]): string {
  const lines = restored.map(
    ({ file, backup, set_aside }) =>
      `${file} ${backup ? `is restored from ${backup}` : 'starts again empty'}. The file that it replaced is in ${set_aside}.`,
  );
  const switchedOff = restored.some(({ file }) => file === 'desk.db');
  return [
    ...lines,
    ...(switchedOff ? ['Routing and every reflex are off. Turn on again the ones that you want.'] : []),
  ].join('\n');
}

export function restoreCommand(program: Command): void {
  program
    .command('restore [backup]')
    .description("replace the desk's damaged database with its latest backup, or go back to the one named")
    .option('--list', 'only list the backups')
    .option('--fresh', 'start again empty where there is no intact backup')
    .action(function (this: Command, backup?: string) {
      const options = this.optsWithGlobals<Globals & { list?: boolean; fresh?: boolean }>();
      const [dataDir, home] = [dataFolder(options), chosenHome(options)];
      const closed = { dataDir, home, dir: deskFolder(dataDir, home), now: () => new Date() };
      const restored = options.list
        ? []
        : restoreDesk(closed, currentActor(), { backup, fresh: options.fresh });
      const backups = listBackups(closed.dir);
      const heading = options.list ? '' : 'Nothing is damaged. To go back all the same, name a backup.\n';
      print(
        {
          json: { restored, backups },
          text: restored.length > 0 ? report(restored) : heading + backupTable(backups),
        },
        options,
      );
    });
}
