import { Argument, type Command, Option } from 'commander';
import type { Move, ReflexRow } from '../../shared/contract/routing.ts';
import { explain } from '../../shared/explanation.ts';
import type { SwitchChange, Switches } from '../../shared/switches.ts';
import { immediate, indexed, type Invocation, type Output, wholeNumber } from '../command.ts';
import { table } from '../terminal.ts';
import { routeCommand } from './route.ts';

function switchesText({ routing, fast, hybrid, warnings, skills_off }: Switches): string {
  const state = (on: boolean): string => (on ? 'on' : 'off');
  return [
    routing ? 'Routing is on.' : 'Routing is off: the model takes every request, with nothing added.',
    `While it is on: FAST hints ${state(fast)}, HYBRID hints ${state(hybrid)}, warnings about failing skills ${state(warnings)}.`,
    ...(skills_off.length > 0 ? [`Off for: ${skills_off.join(', ')}.`] : []),
  ].join('\n');
}

function switchCommand(program: Command): void {
  program
    .command('routing')
    .description('switch routing on or off, from the next request; with no word, show the switches')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option('--skill <name>', 'for this skill alone')
    .addOption(
      new Option('--only <switch>', 'one of the switches under it')
        .choices(['fast', 'hybrid', 'warnings'])
        .conflicts('skill'),
    )
    .action(
      immediate<{ skill?: string; only?: SwitchChange['name'] }, [string | undefined]>(
        async ({ api, options }, state) => {
          const { skill, only: name } = options;
          const json = await (state
            ? api.routing.setSwitch({ on: state === 'on', name, skill })
            : api.routing.switches());
          return { json, text: switchesText(json) };
        },
      ),
    );
}

function reflexTable(rows: ReflexRow[]): string {
  const percent = (share: number | null): string | null =>
    share === null ? null : `${Math.round(share * 100)}%`;
  return table(
    rows,
    [
      { title: 'Reflex', cell: (row) => row.name },
      { title: 'Skill', cell: (row) => row.skill },
      { title: 'State', cell: (row) => row.state },
      { title: 'Confidence', cell: (row) => percent(row.confidence_score), align: 'right' },
      {
        title: 'Agreed',
        cell: (row) => `${row.agreements} of ${row.agreements + row.disagreements}`,
        align: 'right',
      },
      { title: 'Runs', cell: (row) => row.runs, align: 'right' },
      { title: 'Calls saved', cell: (row) => Math.round(row.calls_saved), align: 'right' },
    ],
    'No reflex has been approved yet. `reflex-desk inbox` lists the candidates.',
  );
}

type MoveOptions = { reason?: string; waiveShadow?: string };

async function move(
  state: Move['state'],
  { api, options }: Invocation<MoveOptions>,
  name: string,
): Promise<Output> {
  const json = await api.routing.move({
    name,
    state,
    reason: options.reason,
    waive_shadow: options.waiveShadow,
  });
  const idle = (state === 'live' || state === 'supervised') && !(await api.routing.switches()).routing;
  return {
    json,
    text: `${json.name} is ${json.state}.${idle ? ' It will not run until `reflex-desk routing on`.' : ''}`,
  };
}

/** Going up rests on the latest evidence; coming down never waits for it. */
const MOVES = [
  ['live', 'live', indexed, 'let it serve requests by itself'],
  ['supervised', 'supervised', indexed, 'let it run, with Hermes asking first'],
  ['shadow', 'shadow', immediate, 'have it only record what it would have done'],
  ['disable', 'disabled', immediate, 'switch it off'],
] as const;

function reflexCommands(program: Command): void {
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

function decisionCommands(program: Command): void {
  program
    .command('why [id]')
    .description('explain a recorded decision, by default the latest')
    .action(
      indexed<object, [string | undefined]>(async ({ api }, id) => {
        const json = await api.routing.why({ id });
        return { json, text: explain(json) };
      }),
    );
  program
    .command('decisions')
    .description('list the latest decisions')
    .option('--reflex <name>', 'only those that this reflex fitted')
    .option('--limit <n>', 'how many', wholeNumber(1, 1000), 30)
    .action(
      indexed<{ reflex?: string; limit: number }>(async ({ api, options: { reflex, limit } }) => {
        const json = await api.routing.decisions({ reflex, limit });
        const text = table(
          json,
          [
            { title: 'Id', cell: (row) => row.id },
            { title: 'At', cell: (row) => row.at },
            { title: 'Route', cell: (row) => row.route },
            { title: 'Reflex', cell: (row) => row.reflex },
            { title: 'Result', cell: (row) => row.result },
            { title: 'Request', cell: (row) => row.request, max: 60 },
          ],
          'No decision has been recorded. `reflex-desk doctor` checks the plugin.',
        );
        return { json, text };
      }),
    );
}

export function routingCommands(program: Command): void {
  routeCommand(program);
  reflexCommands(program);
  switchCommand(program);
  decisionCommands(program);
}
