import { Argument, type Command, Option } from 'commander';
import type { PluginHealth } from '../../shared/contract/plugin.ts';
import type { SwitchChange, Switches } from '../../shared/switches.ts';
import { immediate } from '../command.ts';

function switchesText(
  { routing, fast, hybrid, warnings, skills_off, people_off }: Switches,
  plugin: PluginHealth,
): string {
  const state = (on: boolean): string => (on ? 'on' : 'off');
  const isOn =
    plugin.state === 'working' ? 'Routing is on.' : `Routing is on, but not known to work. ${plugin.detail}`;
  return [
    routing ? isOn : 'Routing is off: the model takes every request, with nothing added.',
    `While it is on: FAST hints ${state(fast)}, HYBRID hints ${state(hybrid)}, warnings about failing skills ${state(warnings)}.`,
    ...(skills_off.length > 0 ? [`Off for: ${skills_off.join(', ')}.`] : []),
    ...(people_off.length > 0 ? [`Off for the requests of: ${people_off.join(', ')}.`] : []),
  ].join('\n');
}

export function routingCommand(program: Command): void {
  program
    .command('routing')
    .description('switch routing on or off, from the next request; with no word, show the switches')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option('--skill <name>', 'for this skill alone')
    .addOption(
      new Option('--person <platform:sender>', "for this person's requests alone").conflicts('skill'),
    )
    .addOption(
      new Option('--only <switch>', 'one of the switches under it')
        .choices(['fast', 'hybrid', 'warnings'])
        .conflicts(['skill', 'person']),
    )
    .action(
      immediate<{ skill?: string; person?: string; only?: SwitchChange['name'] }, [string | undefined]>(
        async ({ api, options }, state) => {
          const { skill, person, only: name } = options;
          const json = await (state
            ? api.routing.setSwitch({ on: state === 'on', name, skill, person })
            : api.routing.switches());
          const plugin = await api.plugin.health();
          return { json: { ...json, plugin }, text: switchesText(json, plugin) };
        },
      ),
    );
}
