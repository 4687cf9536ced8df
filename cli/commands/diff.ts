import type { Command } from 'commander';
import type { Review } from '../../shared/contract/inbox.ts';
import type { Outline } from '../../shared/contract/reflexes.ts';
import type { FileDiff } from '../../shared/version.ts';
import { indexed } from '../command.ts';
import { patchOf } from '../patch.ts';

function diffText({ proposal, findings, gate, record, actions }: Review, files: FileDiff[]): string {
  const checks = findings.map(({ blocks, path, line, detail }) =>
    [blocks ? 'blocks' : 'check', [path, line].filter(Boolean).join(':'), detail].filter(Boolean).join(': '),
  );
  const fault = proposal.fault ? [`Cannot be applied: ${proposal.fault.detail}`, record] : [];
  const head = [
    `${proposal.subject} (${proposal.state}): ${proposal.summary}`,
    `hash ${proposal.hash}`,
    proposal.effect?.before,
    ...fault,
    ...checks,
    gate.detail,
  ];
  const moves = actions.map(({ action, path }) => `${action} ${path}`).join('\n');
  return [head.filter(Boolean).join('\n'), moves, ...files.map(patchOf)]
    .filter(Boolean)
    .join('\n\n')
    .trimEnd();
}

function boundText({ bound }: Review, scripts: Outline['scripts']): string {
  const names = Object.keys(bound);
  if (names.length === 0) return '';
  const texts = scripts.map(({ path, text }) => `\n\n=== ${path}\n${text?.trimEnd() ?? '(not found)'}`);
  return `\n\nThe hash, and an approval, also cover: ${names.join(', ')}${texts.join('')}`;
}

export function diffCommand(program: Command): void {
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
          json: {
            ...diff,
            actions: review.actions,
            findings,
            gate: review.gate,
            bound: review.bound,
            scripts,
          },
          text:
            diffText({ ...review, proposal: diff.proposal, findings }, diff.files) +
            boundText(review, scripts),
        };
      }),
    );
}
