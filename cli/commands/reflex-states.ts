import type { Command } from 'commander';
import type { StateChange, ReflexRow } from '../../shared/contract/routing.ts';
import { Refusal } from '../../shared/reason.ts';
import { percent } from '../../shared/words.ts';
import { immediate, indexed, type CommandContext, type CommandOutput } from '../command.ts';
import { table } from '../terminal.ts';
import { checklistText } from './checklist.ts';
import { valueCommands } from './values.ts';

function reflexTable(rows: ReflexRow[]): string {
  return table(
    rows,
    [
      { title: 'Reflex', cell: (row) => row.name },
      { title: 'Job or skill', cell: (row) => row.job_name ?? row.skill, max: 28 },
      { title: 'State', cell: (row) => row.state },
      { title: 'Confidence', cell: (row) => percent(row.confidence_score), align: 'right' },
      {
        title: 'Agreed',
        cell: (row) => `${row.agreements} of ${row.agreements + row.disagreements}`,
        align: 'right',
      },
      { title: 'Runs', cell: (row) => row.runs, align: 'right' },
      { title: 'No model', cell: (row) => row.answered_runs, align: 'right' },
      { title: 'Handed over', cell: (row) => row.handed_over_runs, align: 'right' },
      { title: 'Tokens saved', cell: (row) => row.tokens_saved?.toLocaleString('en'), align: 'right' },
    ],
    'No reflex has been approved yet. `reflex-desk inbox` lists the candidates.',
  );
}

type MoveOptions = { reason?: string; waiveShadow?: string };

async function move(
  state: StateChange['state'],
  { api, options }: CommandContext<MoveOptions>,
  name: string,
): Promise<CommandOutput> {
  const json = await api.routing.move({
    name,
    state,
    reason: options.reason,
    waive_shadow: options.waiveShadow,
  });
  const idle = (state === 'live' || state === 'supervised') && !(await api.routing.switches()).routing;
  return {
    json,
    text: `${json.name} is ${state === 'shadow' ? 'in shadow' : json.state}.${idle ? ' It will not run until `reflex-desk routing on`.' : ''}`,
  };
}

/** Going up rests on the latest evidence; coming down never waits for it. */
const MOVES = [
  ['live', 'live', indexed, 'let it serve requests by itself'],
  ['supervised', 'supervised', indexed, 'let it run, with Hermes asking first'],
  ['shadow', 'shadow', immediate, 'have it only record what it would have done'],
  ['disable', 'disabled', immediate, 'switch it off'],
] as const;

export function reflexStateCommands(program: Command): void {
  program
    .command('reflexes')
    .description('list the approved reflexes')
    .action(
      indexed(async ({ api }) => {
        const json = await api.routing.reflexes();
        return { json, text: reflexTable(json) };
      }),
    );

  const reflex = program.command('reflex').description('move a reflex, or answer for one of its runs');
  reflex
    .command('checklist <id>')
    .description('what stands between a candidate, or an approved reflex, and serving requests')
    .action(
      indexed<object, [string]>(async ({ api }, id) => {
        const json = await api.routing.checklist({ id });
        if (!json)
          throw new Refusal('bad_reflex', `Its file has errors. \`reflex-desk diff ${id}\` lists them.`);
        return { json, text: checklistText(json, id) };
      }),
    );
  valueCommands(reflex);
  for (const [verb, state, action, description] of MOVES) {
    reflex
      .command(`${verb} <name>`)
      .description(description)
      .option('--reason <text>', 'why, for the audit log')
      .option('--waive-shadow <reason>', 'go live without three shadow agreements')
      .action(action<MoveOptions, [string]>((invocation, name) => move(state, invocation, name)));
  }
  reflex
    .command('acknowledge <decision>')
    .description('accept that it disagreed with the model in a writing step')
    .action(
      immediate<object, [string]>(async ({ api }, id) => ({
        json: await api.routing.acknowledge({ id }),
        text: 'Acknowledged.',
      })),
    );
  reflex
    .command('wrong [decision]')
    .description('report a run as wrong (by default the latest decision); suspends the reflex')
    .requiredOption('--reason <text>', 'what was wrong')
    .action(
      immediate<{ reason: string }, [string | undefined]>(async ({ api, options }, id) => {
        const json = await api.routing.reportWrong({ id, reason: options.reason });
        return {
          json,
          text: `${json.reflex} no longer runs, and this request is now a case in its back-test.`,
        };
      }),
    );
  reflex
    .command('withdraw [decision]')
    .description('take back a report that a run was wrong')
    .action(
      immediate<object, [string | undefined]>(async ({ api }, id) => {
        const json = await api.routing.withdrawWrong({ id });
        return {
          json,
          text: `Withdrawn. \`reflex-desk reflex live ${json.reflex}\` puts it back in service.`,
        };
      }),
    );
}
