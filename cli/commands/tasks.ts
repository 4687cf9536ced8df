import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { getProposal } from '../../engine/review/proposals.ts';
import {
  type Evaluation,
  type EvaluationFigures,
  type TaskRun,
  passesInWords,
  type TaskInput,
} from '../../shared/evaluation.ts';
import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { type CommandContext, indexed, type CommandOutput, wholeNumber } from '../command.ts';
import { table, warn } from '../terminal.ts';

interface Spending {
  budget?: number;
  timeout?: number;
  estimate?: boolean;
  repeat?: number;
}

const tokens = (count: number | null): string => plural(count ?? 0, 'token');

function spending(command: Command): Command {
  return command
    .option(
      '--budget <tokens>',
      'stop after this many tokens (default: twice the estimate)',
      wholeNumber(1, 1e10),
    )
    .option(
      '--timeout <seconds>',
      'give up on one reply after this long (default: 300)',
      wholeNumber(1, 3600),
    )
    .option('--estimate', 'print the runs and tokens that it would take, and spend nothing');
}

const repeated = (command: Command): Command =>
  spending(command).option('--repeat <n>', 'runs of each case (default: 3)', wholeNumber(1, 20));

/** Prints the estimate, then progress; Ctrl-C cancels. */
async function runTask(
  { api, options }: CommandContext<Spending>,
  task: TaskInput,
  report: (ran: TaskRun) => Promise<CommandOutput>,
): Promise<CommandOutput> {
  const estimate = await api.evaluation.estimate(task);
  const budget = options.budget ?? estimate.budget;
  const text = `${plural(estimate.runs, 'run')} on ${estimate.model}, about ${tokens(estimate.tokens)}; the budget is ${tokens(budget)}.\n${estimate.basis}`;
  if (options.estimate) return { json: { ...estimate, budget }, text };
  warn(text);
  let ran = await api.evaluation.start({ task, budget, timeout_s: options.timeout });
  const { id } = ran;
  const cancel = (): void => void api.evaluation.cancel({ id });
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  while (ran.state === 'running') {
    await setTimeout(200);
    const { done } = ran;
    ran = await api.evaluation.task({ id });
    if (ran.done > done) warn(`${ran.done} of ${plural(ran.total, 'run')}, ${tokens(ran.tokens)}`);
  }
  process.off('SIGINT', cancel).off('SIGTERM', cancel);
  if (ran.state !== 'done') throw new Refusal(ran.state, `${ran.note} (${tokens(ran.tokens)} spent)`);
  return report(ran);
}

function inCell(figures: EvaluationFigures | null): string | null {
  if (!figures) return null;
  const cost =
    figures.duration_ms === null
      ? []
      : [tokens(figures.tokens), `${(figures.duration_ms / 1000).toFixed(1)} s`];
  return [passesInWords(figures), ...cost, ...(figures.lost > 0 ? [`${figures.lost} lost`] : [])].join(', ');
}

function evaluationInWords({ cases, current, proposed, verdict, detail }: Evaluation): string {
  const rows = [
    ...cases.map((each) => ({
      ...each,
      marks: [
        each.change !== 'same' && each.change,
        each.fixed_rule && 'fixed rule',
        each.model_graded && 'model-graded',
      ],
    })),
    { name: 'All', current, proposed, marks: [] },
  ];
  const faults = cases.flatMap((each) => [
    ...new Set(
      (each.proposed ?? each.current).runs.flatMap(({ reasons }) =>
        reasons.map((reason) => `${each.name}: ${reason.detail}`),
      ),
    ),
  ]);
  const figures = table(
    rows,
    [
      { title: 'case', cell: (row) => row.name, max: 40 },
      { title: 'current', cell: (row) => inCell(row.current) },
      ...(proposed
        ? [{ title: 'proposed', cell: (row: (typeof rows)[number]) => inCell(row.proposed) }]
        : []),
      { title: '', cell: (row) => row.marks.filter(Boolean).join(', ') },
    ],
    '',
  );
  return [figures, faults.join('\n'), `Verdict: ${verdict}. ${detail}`].filter(Boolean).join('\n\n');
}

function improvementInWords({ improvement, note }: TaskRun): string {
  const variants = table(
    improvement?.variants ?? [],
    [
      { title: 'version', cell: (row) => row.summary, max: 50 },
      { title: 'in the search', cell: (row) => inCell(row.figures) },
      { title: 'kept back', cell: (row) => row.held_back && passesInWords(row.held_back) },
      { title: 'front', cell: (row) => (row.on_front ? 'yes' : null) },
      { title: 'proposal', cell: (row) => row.proposal_id },
    ],
    '',
  );
  const diagnoses = new Set(
    improvement?.variants.flatMap(({ diagnosis }) => (diagnosis ? [`Diagnosis: ${diagnosis}`] : [])),
  );
  return [variants, ...diagnoses, improvement?.discarded.map((why) => `Discarded: ${why}`).join('\n'), note]
    .filter(Boolean)
    .join('\n\n');
}

/** The commands that spend the model's tokens. */
export function taskCommands(program: Command): void {
  repeated(
    program
      .command('evaluate <id>')
      .description("run a proposal, or a skill's current version, against the approved suite"),
  ).action(
    indexed<Spending, [string]>((call, id) =>
      runTask(call, { kind: 'evaluate', id, repeat: call.options.repeat }, async (ran) => {
        const evaluation = await call.api.evaluation.get({ id: ran.evaluation_id ?? '' });
        return {
          json: evaluation,
          text: evaluationInWords(evaluation),
          failure: evaluation.verdict === 'passed' ? undefined : 'It did not pass.',
        };
      }),
    ),
  );
  repeated(
    program
      .command('improve <skill>')
      .description('have the model diagnose and edit a skill, and propose what beats it'),
  )
    .option('--mode <id>', 'start from this failure mode')
    .option('--rounds <n>', 'rounds of the search (default: 2)', wholeNumber(1, 10))
    .option('--edits <n>', 'edits in each round (default: 3)', wholeNumber(1, 6))
    .action(
      indexed<Spending & { mode?: string; rounds?: number; edits?: number }, [string]>((call, skill) => {
        const { repeat, mode, rounds, edits, json } = call.options;
        return runTask(call, { kind: 'improve', skill, repeat, mode, rounds, edits }, async (ran) => {
          const ids = ran.improvement?.variants.flatMap(({ proposal_id }) => proposal_id ?? []) ?? [];
          if (json) warn(ran.note);
          return { json: ids.map((id) => getProposal(call.desk, id)), text: improvementInWords(ran) };
        });
      }),
    );
  spending(
    program
      .command('second-opinion [episodes...]')
      .description('have the model judge unconfirmed or unknown episodes'),
  )
    .option('--skill <name>', 'only those of this skill')
    .option('--limit <n>', 'at most this many, newest first (default: 20)', wholeNumber(1, 500))
    .action(
      indexed<Spending & { skill?: string; limit?: number }, [string[]]>((call, ids) => {
        const { skill, limit } = call.options;
        return runTask(
          call,
          { kind: 'opinion', ids: ids.length > 0 ? ids : undefined, skill, limit },
          async (ran) => ({ json: ran, text: ran.note }),
        );
      }),
    );
  spending(
    program
      .command('draft-reflex <episode>')
      .description(
        'have the model write a reflex for a pattern in `candidates --not-offered`, and back-test it',
      ),
  ).action(
    indexed<Spending, [string]>((call, episode) =>
      runTask(call, { kind: 'draft', episode }, async (ran) => ({
        json: ran,
        text: ran.proposal_id ? `${ran.note} Next: reflex-desk diff ${ran.proposal_id}` : ran.note,
      })),
    ),
  );
}
