import { readConfig } from '../../hermes/config.ts';
import type { Desk } from '../../store/desk.ts';
import { pluginStatus } from '../plugin/install.ts';
import { readSwitches } from '../switches.ts';
import { done, type Standing, todo, waiting } from './line.ts';

export function pluginLine(desk: Desk): Standing {
  const { installed, enabled, up_to_date, last_request_at } = pluginStatus(desk);
  const install = { do: 'install_plugin' } as const;
  if (!installed) return todo('Hermes does not have it, so no reflex can shadow or run.', install);
  if (!enabled) return todo('Its files are there, but config.yaml does not enable it.', install);
  if (!up_to_date) return todo('It was edited, or comes from another copy of the desk.', install);
  return last_request_at === null
    ? waiting('Installed. Restart Hermes and its gateway: no request has come through it yet.')
    : done('Installed.');
}

export function routingLine(desk: Desk, skill: string): Standing {
  const { routing, skills_off } = readSwitches(desk);
  if (!routing) return todo('Off, so the model takes every request.', { do: 'turn_on' });
  if (skills_off.includes(skill)) return todo(`Off for the skill ${skill}.`, { do: 'turn_on', skill });
  return readConfig(desk.home.path).disabledSkills.includes(skill)
    ? todo(`The skill ${skill} is disabled in Hermes's config.yaml. Enable it there.`)
    : done('On.');
}
