import { type Command, Option } from 'commander';
import type { AuditEntry, AuditFilter } from '../../shared/audit.ts';
import { windowStart } from '../../shared/time.ts';
import { immediate, indexed } from '../command.ts';
import { table } from '../terminal.ts';

interface Options {
  skill?: string;
  action?: string;
  export?: 'csv' | 'jsonl';
}

function auditTable(entries: AuditEntry[]): string {
  return table(
    entries,
    [
      { title: '#', cell: (entry) => entry.seq, align: 'right' },
      { title: 'at', cell: (entry) => entry.at },
      { title: 'actor', cell: (entry) => entry.actor },
      { title: 'action', cell: (entry) => entry.action },
      { title: 'subject', cell: (entry) => entry.subject, max: 40 },
      { title: 'reason', cell: (entry) => entry.reason, max: 80 },
    ],
    'Nothing is recorded yet. Changes, approvals, rollbacks and switches appear here.',
  );
}

export function auditCommands(program: Command): void {
  program
    .command('audit')
    .description('list who changed what, when and why, oldest first')
    .option('--skill <name>', 'only this skill with its reflexes, or this reflex or memory file')
    .option('--action <action>', 'only this action, such as approve or rollback')
    .addOption(
      new Option('--export <format>', 'print it as a file, hashes included').choices(['csv', 'jsonl']),
    )
    .action(
      indexed<Options>(async ({ api, desk, options }) => {
        const filter: AuditFilter = {
          subject: options.skill,
          action: options.action,
          since: windowStart(options, desk.now()),
        };
        const entries = (await api.versions.audit(filter)).reverse();
        if (!options.export) return { json: entries, text: auditTable(entries) };
        const { text } = await api.versions.exportAudit({ ...filter, format: options.export });
        return { json: entries, text: text.trimEnd() };
      }),
    )
    .command('verify')
    .description('check the hash chain; exit 1 if it is broken')
    .action(
      immediate(async ({ api }) => {
        const check = await api.versions.verifyAudit();
        const head = check.head ? `Last valid hash: ${check.head}` : '';
        if (!check.ok) return { json: check, text: head, failure: check.message };
        return { json: check, text: `${check.message}\n${head}`.trimEnd() };
      }),
    );
}
