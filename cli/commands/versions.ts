import { type Command, Option } from 'commander';
import type { Client } from '../../engine/api/client.ts';
import { Refusal } from '../../shared/reason.ts';
import type { VersionRecord } from '../../shared/record.ts';
import { windowStart } from '../../shared/time.ts';
import { originLabel, type Rollback, type Version } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { indexed, type CommandOutput, wholeNumber } from '../command.ts';
import { patchOf } from '../patch.ts';
import { table } from '../terminal.ts';
import { auditCommands } from './audit.ts';
import { movedCommand } from './moved.ts';
import { restoreCommand } from './restore.ts';

const versionNumber = wholeNumber(1, Number.MAX_SAFE_INTEGER);

function historyTable(versions: Version[], records: VersionRecord[]): string {
  const recordOf = ({ version }: Version): string | null => {
    const record = records.find((one) => one.version === version);
    return record ? `${record.success_count} of ${record.success_count + record.failure_count}` : null;
  };
  return table(
    versions,
    [
      { title: 'version', cell: (one) => `${one.version}${one.current ? ' *' : ''}` },
      { title: 'at', cell: (one) => one.at },
      {
        title: 'change',
        cell: (one) => (one.origin === 'first_seen' && one.version === 1 ? null : one.change),
      },
      { title: 'origin', cell: (one) => originLabel(one.origin) },
      { title: 'succeeded', cell: recordOf },
      { title: 'by', cell: (one) => one.actor },
      { title: 'batch', cell: (one) => one.batch },
      { title: 'reason', cell: (one) => one.reason, max: 60 },
    ],
    'No versions.',
  );
}

async function difference(
  api: Client,
  versions: Version[],
  to: number,
  from = to - 1,
): Promise<CommandOutput> {
  const [before = null, after = null] = [from, to].map((number) => {
    if (number > versions.length)
      throw new Refusal('no_version', `There is no version ${number}: the last is ${versions.length}.`);
    return versions[number - 1]?.snapshot;
  });
  const files = await api.versions.diff({ before, after });
  return { json: files, text: files.map(patchOf).join('').trimEnd() || 'The files are the same.' };
}

function rolledBack({ versions, notes }: Rollback): string {
  const lines = versions.map(
    ({ path, version, change }) =>
      `${path}: ${change === 'edited' ? 'rolled back' : change}, now version ${version}.`,
  );
  return [...lines, ...notes].join('\n');
}

export function versionsCommands(program: Command): void {
  program
    .command('history <name>')
    .description('list the versions of a skill, a reflex (reflex:NAME), a job (job:NAME) or a memory file')
    .option('--diff <version>', 'show what this version changed', versionNumber)
    .option('--from <version>', 'with --diff: compare with this version, not the one before', versionNumber)
    .action(
      indexed<{ diff?: number; from?: number }, [string]>(async ({ api, desk, options }, subject) => {
        const { versions } = await api.versions.history({ subject });
        if (options.diff ?? options.from)
          return difference(api, versions, options.diff ?? versions.length, options.from);
        const since = windowStart(options, desk.now());
        const shown = versions.filter(({ at, current }) => current || at >= since);
        return { json: shown, text: historyTable(shown, await api.versions.records({ subject })) };
      }),
    );

  program
    .command('rollback [name]')
    .description('bring back an earlier version, as a new one')
    .option('--to <version>', 'the version (default: the one before the current)', versionNumber)
    .addOption(
      new Option('--batch <id>', 'undo every change that was seen together, or none').conflicts('to'),
    )
    .requiredOption('--reason <text>', 'why, for the audit log')
    .hook('preAction', (command) => {
      if ((command.args[0] === undefined) === (command.opts().batch === undefined))
        command.error('error: give either a name or --batch.');
    })
    .action(
      indexed<{ to?: number; batch?: string; reason: string }, [string]>(
        async ({ api, options }, subject) => {
          const { to, batch, reason } = options;
          if (batch !== undefined) {
            const result = await api.versions.rollbackBatch({ batch, reason });
            return {
              json: result,
              text: `Undid ${plural(result.versions.length, 'change')}.\n${rolledBack(result)}`,
            };
          }
          const result = await api.versions.rollback({ subject, to, reason });
          return { json: { ...result.versions[0], notes: result.notes }, text: rolledBack(result) };
        },
      ),
    );

  auditCommands(program);
  restoreCommand(program);
  movedCommand(program);
}
