import { readFileSync } from 'node:fs';
import { Argument, type Command } from 'commander';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Review } from '../../shared/contract/inbox.ts';
import type { Outline } from '../../shared/contract/reflexes.ts';
import type { Guard } from '../../shared/guard.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { windowStart } from '../../shared/time.ts';
import type { FileDiff } from '../../shared/version.ts';
import { immediate, indexed, type Invocation, type Output } from '../command.ts';
import { type Column, table } from '../terminal.ts';

const COLUMNS: Column<Proposal>[] = [
  { title: 'id', cell: (row) => row.id },
  { title: 'kind', cell: (row) => row.kind },
  { title: 'subject', cell: (row) => row.subject, max: 32 },
  { title: 'state', cell: (row) => row.state },
  { title: 'origin', cell: (row) => row.origin, max: 20 },
  {
    title: 'summary',
    cell: (row) => (row.fault ? `Cannot be applied: ${row.fault.detail}` : row.summary),
    max: 72,
  },
];

function patchOf({ path, before, after, note }: FileDiff): string {
  const [from, to] = [
    before === null ? '/dev/null' : `a/${path}`,
    after === null ? '/dev/null' : `b/${path}`,
  ];
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return note ? `${patch}(${note})\n` : patch;
}

function diffText({ proposal, findings, gate, record }: Review, files: FileDiff[]): string {
  const checks = findings.map(({ blocks, path, line, detail }) =>
    [blocks ? 'blocks' : 'check', [path, line].filter(Boolean).join(':'), detail].filter(Boolean).join(': '),
  );
  const fault = proposal.fault ? [`Cannot be applied: ${proposal.fault.detail}`, record] : [];
  const head = [
    `${proposal.subject} (${proposal.state}): ${proposal.summary}`,
    `hash ${proposal.hash}`,
    ...fault,
    ...checks,
    gate.detail,
  ];
  return [head.filter(Boolean).join('\n'), ...files.map(patchOf)].join('\n\n').trimEnd();
}

function boundText({ bound }: Review, scripts: Outline['scripts']): string {
  const names = Object.keys(bound);
  if (names.length === 0) return '';
  const texts = scripts.map(({ path, text }) => `\n\n=== ${path}\n${text?.trimEnd() ?? '(not found)'}`);
  return `\n\nThe hash, and an approval, also cover: ${names.join(', ')}${texts.join('')}`;
}

function said(
  proposal: Proposal,
  text = `Proposal ${proposal.id} for ${proposal.subject} is ${proposal.state}.`,
): Output {
  return { json: proposal, text };
}

function approvalText({ subject, kind, form, waiver }: Proposal): string {
  if (form === 'go_live') return `${subject} is live.`;
  if (kind === 'reflex' && form !== 'reapprove')
    return `Approved ${subject}. A newly approved reflex starts in shadow.`;
  return `${form === 'unreviewed' ? 'Kept the change to' : 'Approved'} ${subject}.${waiver ? ` Waiver recorded: ${waiver}` : ''}`;
}

/** Said at once, because adding the folder makes a new version, whose shadow runs start again. */
async function folderAdvice(api: Invocation<object>['api'], { kind, subject }: Proposal): Promise<string> {
  if (kind !== 'reflex') return '';
  const reflex = await api.routing.reflex({ name: subject }).catch(() => null);
  const gate = reflex?.live_gates.find(({ code }) => code === 'no_folder');
  return gate ? `\n${gate.detail} Do that first: its shadow runs count from then.` : '';
}

function guardText(guard: Guard): string {
  const mode = (on: boolean): string => (!on ? 'off' : guard.on ? 'on' : 'suggested only');
  return [
    `The guard is ${guard.on ? 'on' : 'off'}.`,
    `Hermes stages skill writes: ${guard.write_approval.skills ? 'yes' : 'no'}; memory writes: ${guard.write_approval.memory ? 'yes' : 'no'}.`,
    `Expiry after ${guard.expire_after_hours} hours: ${mode(guard.expire)}.`,
    `Rollback of a clearly worse version: ${mode(guard.roll_back)}.`,
  ].join('\n');
}

function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new Refusal('unreadable', `${file} cannot be read as UTF-8 text: ${messageOf(error)}`);
  }
}

function decidingCommands(program: Command): void {
  program
    .command('inbox')
    .description('list the proposals: those that wait, then those decided')
    .option('--waiting', 'only those that are pending or stale')
    .action(
      indexed<{ waiting?: boolean }>(async ({ api, desk, options }) => {
        const all = await api.inbox.list({ decided: options.waiting ? 0 : options.json ? 100_000 : 10 });
        const since = windowStart(options, desk.now());
        const proposals = all.filter(({ decided_at }) => decided_at === null || decided_at >= since);
        return { json: proposals, text: table(proposals, COLUMNS, 'Nothing waits for you.') };
      }),
    );
  program
    .command('diff <id>')
    .description("show a proposal's exact bytes, its hash and its checks")
    .action(
      indexed<object, [string]>(async ({ api }, id) => {
        const [diff, review, duplicates] = [
          await api.inbox.diff({ id }),
          await api.inbox.review({ id }),
          await api.inbox.duplicates({ id }),
        ];
        const findings = [...review.findings, ...duplicates];
        const binds = Object.keys(review.bound).length > 0;
        const scripts = (binds && (await api.reflexes.outline({ id }))?.scripts) || [];
        return {
          json: { ...diff, findings, gate: review.gate, bound: review.bound, scripts },
          text:
            diffText({ ...review, proposal: diff.proposal, findings }, diff.files) +
            boundText(review, scripts),
        };
      }),
    );
  program
    .command('approve <id>')
    .description('write a proposal, or keep a change that went live without review')
    .option('--expect <hash>', 'refuse unless the proposal still has the hash that `diff` showed')
    .option('--waive-evaluation <reason>', 'approve a skill that has a suite without evaluating it')
    .action(
      indexed<{ expect?: string; waiveEvaluation?: string }, [string]>(async ({ api, options }, id) => {
        const proposal = await api.inbox.approve({
          id,
          expect: options.expect,
          waiver: options.waiveEvaluation,
        });
        return said(proposal, approvalText(proposal) + (await folderAdvice(api, proposal)));
      }),
    );
  program
    .command('reject <id>')
    .description('turn a proposal down, or revert a change that went live without review')
    .requiredOption('--reason <text>', 'why, for the audit log')
    .action(
      indexed<{ reason: string }, [string]>(async ({ api, options }, id) => {
        const proposal = await api.inbox.reject({ id, reason: options.reason });
        return said(
          proposal,
          `${proposal.form === 'unreviewed' ? 'Reverted' : 'Rejected'} the change to ${proposal.subject}.`,
        );
      }),
    );
  for (const [name, description] of [
    ['reopen', 'make a rejected or expired proposal pending again'],
    ['merge', 'merge a stale proposal with the current version'],
  ] as const) {
    program
      .command(`${name} <id>`)
      .description(description)
      .action(indexed<object, [string]>(async ({ api }, id) => said(await api.inbox[name]({ id }))));
  }
}

function proposingCommands(program: Command): void {
  type From = { from: string; path?: string };
  program
    .command('propose <name>')
    .description('propose new text for a skill, a reflex or a memory file')
    .requiredOption('--from <file>', 'the new text')
    .option('--path <path>', "which of a skill's files", 'SKILL.md')
    .action(
      indexed<Required<From>, [string]>(async ({ api, options }, subject) =>
        said(await api.inbox.startEdit({ subject, files: { [options.path]: readText(options.from) } })),
      ),
    );
  program
    .command('edit <id>')
    .description('replace one file of a proposal')
    .requiredOption('--from <file>', 'the new text')
    .option('--path <path>', 'which file, as `diff` names it (default: the first)')
    .action(
      indexed<From, [string]>(async ({ api, options }, id) => {
        const path = options.path ?? (await api.inbox.review({ id })).files[0]?.path ?? 'SKILL.md';
        return said(await api.inbox.edit({ id, files: { [path]: readText(options.from) } }));
      }),
    );
  program
    .command('recover <skill>')
    .description('propose an earlier SKILL.md that a transcript holds whole')
    .action(indexed<object, [string]>(async ({ api }, skill) => said(await api.inbox.recover({ skill }))));
}

export function inboxCommands(program: Command): void {
  decidingCommands(program);
  proposingCommands(program);
  program
    .command('guard')
    .description('show the guard, or switch it')
    .addArgument(new Argument('[switch]').choices(['on', 'off']))
    .action(
      immediate<object, [string | undefined]>(async ({ api }, wanted) => {
        const guard = await (wanted ? api.inbox.switchGuard({ on: wanted === 'on' }) : api.inbox.guard());
        return { json: guard, text: guardText(guard) };
      }),
    );
}
