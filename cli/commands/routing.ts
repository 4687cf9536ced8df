import { Argument, type Command, Option } from 'commander';
import type { SwitchChange, Switches } from '../../shared/switches.ts';
import { immediate } from '../command.ts';

function switchesText({ routing, fast, hybrid, warnings, skills_off }: Switches): string {
  const state = (on: boolean): string => (on ? 'on' : 'off');
  return [
    routing ? 'Routing is on.' : 'Routing is off: the model takes every request, with nothing added.',
    `While it is on: FAST hints ${state(fast)}, HYBRID hints ${state(hybrid)}, warnings about failing skills ${state(warnings)}.`,
    ...(skills_off.length > 0 ? [`Off for: ${skills_off.join(', ')}.`] : []),
  ].join('\n');
}

export function routingCommand(program: Command): void {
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
