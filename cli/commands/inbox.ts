import type { Command } from 'commander';
import { hasConflict } from '../../shared/conflicts.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { windowStart } from '../../shared/time.ts';
import { originLabel } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { indexed, type CommandContext, type CommandOutput } from '../command.ts';
import { type TextColumn, table, warn } from '../terminal.ts';
import { checklistText } from './checklist.ts';

const COLUMNS: TextColumn<Proposal>[] = [
  { title: 'id', cell: (row) => row.id },
  { title: 'kind', cell: (row) => row.kind },
  { title: 'subject', cell: (row) => row.subject, max: 32 },
  { title: 'state', cell: (row) => row.state },
  { title: 'origin', cell: (row) => originLabel(row.origin), max: 28 },
  {
    title: 'summary',
    cell: (row) => (row.fault ? `Cannot be applied: ${row.fault.detail}` : row.summary),
    max: 72,
  },
];

/** The output of a command that leaves one proposal in some state. */
export function said(
  proposal: Proposal,
  text = `Proposal ${proposal.id} for ${proposal.subject} is ${proposal.state}.`,
): CommandOutput {
  return { json: proposal, text };
}

function approvalText({ subject, kind, form }: Proposal): string {
  if (form === 'go_live') return `${subject} is live.`;
  if (kind === 'reflex' && form !== 'reapprove')
    return `Approved ${subject}. A newly approved reflex starts in shadow.`;
  return `${form === 'unreviewed' ? 'Kept the change to' : 'Approved'} ${subject}.`;
}

/** Asked before the decision, and printed once it is made: on stderr, so that it shows with --json too. */
async function warningOfLosses(
  api: CommandContext<object>['api'],
  change: { proposal: string; undo: boolean },
  decide: () => Promise<Proposal>,
): Promise<Proposal> {
  const losses = await api.library.losses(change);
  const proposal = await decide();
  const wrote = proposal.state !== 'rejected' || proposal.form === 'unreviewed';
  if (wrote) for (const loss of losses) warn(`warning: ${loss}`);
  return proposal;
}

async function nextSteps(api: CommandContext<object>['api'], { id, kind }: Proposal): Promise<string> {
  if (kind !== 'reflex') return '';
  // The back-test becomes the reflex's first evidence only in the next pass.
  await api.app.refresh();
  // A deleted reflex has none.
  const checklist = await api.routing.checklist({ id }).catch(() => null);
  return checklist && checklist.lines.some(({ state }) => state !== 'done')
    ? `\n\n${checklistText(checklist, checklist.name)}`
    : '';
}

export function inboxCommands(program: Command): void {
  program
    .command('inbox')
    .description('list the proposals: those that wait, then those decided')
    .option('--waiting', 'only those that are pending or stale')
    .action(
      indexed<{ waiting?: boolean }>(async ({ api, desk, options }) => {
        const all = await api.inbox.list({ decided: options.waiting ? 0 : options.json ? 100_000 : 10 });
        const since = windowStart(options, desk.now());
        const proposals = all.filter(({ decided_at }) => decided_at === null || decided_at >= since);
        const shown = proposals.filter(({ backtest_failed }) => !backtest_failed);
        const failed = proposals.length - shown.length;
        const rest =
          failed > 0
            ? `\nLeft out: ${plural(failed, 'candidate')} with a failed back-test. See \`reflex-desk candidates\`.`
            : '';
        return { json: proposals, text: table(shown, COLUMNS, 'Nothing waits for you.') + rest };
      }),
    );
  program
    .command('approve <id>')
    .description('write a proposal, or keep a change that went live without review')
    .option('--expect <hash>', 'refuse unless the proposal still has the hash that `diff` showed')
    .option('--waive-evaluation <reason>', 'approve a skill that has a suite without evaluating it')
    .option('--waive-backtest <reason>', 'approve a reflex although its back-test fails')
    .action(
      indexed<{ expect?: string; waiveEvaluation?: string; waiveBacktest?: string }, [string]>(
        async ({ api, options }, id) => {
          const { kind, effect } = (await api.inbox.diff({ id })).proposal;
          const proposal = await warningOfLosses(api, { proposal: id, undo: false }, () =>
            api.inbox.approve({
              id,
              expect: options.expect,
              waiver: kind === 'reflex' ? options.waiveBacktest : options.waiveEvaluation,
            }),
          );
          const waived = proposal.waiver ? ` Waiver recorded: ${proposal.waiver}` : '';
          return said(
            { ...proposal, effect },
            (effect?.after ?? approvalText(proposal)) + waived + (await nextSteps(api, proposal)),
          );
        },
      ),
    );
  program
    .command('reject <id>')
    .description('turn a proposal down, or revert a change that went live without review')
    .requiredOption('--reason <text>', 'why, for the audit log')
    .action(
      indexed<{ reason: string }, [string]>(async ({ api, options }, id) => {
        const proposal = await warningOfLosses(api, { proposal: id, undo: true }, () =>
          api.inbox.reject({ id, reason: options.reason }),
        );
        // After the reason come the files that a revert could not bring back.
        const lost = proposal.reason?.slice(options.reason.trim().length) ?? '';
        return said(
          proposal,
          `${proposal.form === 'unreviewed' ? 'Reverted' : 'Rejected'} the change to ${proposal.subject}.${lost}`,
        );
      }),
    );
  program
    .command('undo <id>')
    .description('take back the decision on a proposal, and whatever it wrote')
    .action(
      indexed<object, [string]>(async ({ api }, id) => {
        const { state, form } = (await api.inbox.diff({ id })).proposal;
        const undo = (): Promise<Proposal> => api.inbox.undo({ id });
        // Keeping an unreviewed change wrote nothing, and neither did rejecting any other.
        const writes = form === 'unreviewed' ? state === 'rejected' : state === 'approved';
        return said(
          await (writes ? warningOfLosses(api, { proposal: id, undo: state === 'approved' }, undo) : undo()),
        );
      }),
    );
  program
    .command('reopen <id>')
    .description('make a rejected or expired proposal pending again')
    .action(indexed<object, [string]>(async ({ api }, id) => said(await api.inbox.reopen({ id }))));
  program
    .command('merge <id>')
    .description('merge a stale proposal with the current version')
    .action(
      indexed<object, [string]>(async ({ api }, id) => {
        const proposal = await api.inbox.merge({ id });
        const { files } = await api.inbox.review({ id: proposal.id });
        const conflicts = files.filter(({ after }) => hasConflict(after ?? '')).map(({ path }) => path);
        const next =
          conflicts.length > 0
            ? `Settle the conflicts in ${conflicts.join(', ')} with \`reflex-desk edit ${proposal.id} --from FILE\`.`
            : `\`reflex-desk diff ${proposal.id}\` shows the result.`;
        return said(proposal, `Merged the proposal for ${proposal.subject}. ${next}`);
      }),
    );
}
