import { readConfig } from '../../hermes/config.ts';
import type { Desk } from '../../store/desk.ts';
import { pluginHealth } from '../plugin/health.ts';
import { pluginStatus } from '../plugin/install.ts';
import { readSwitches } from '../switches.ts';
import { done, type LineStatus, todo, waiting } from './line.ts';

export function pluginLine(desk: Desk): LineStatus {
  const { state, detail } = pluginHealth(desk);
  if (state === 'working') return done(detail);
  if (pluginStatus(desk).install_changes.length > 0) return todo(detail, { do: 'install_plugin' });
  return state === 'failed' || state === 'silent' ? todo(detail) : waiting(detail);
}

export function routingLine(desk: Desk, skill: string, plugin: LineStatus): LineStatus {
  const { routing, skills_off } = readSwitches(desk);
  if (!routing) return todo('Off, so the model takes every request.', { do: 'turn_on' });
  if (skills_off.includes(skill)) return todo(`Off for the skill ${skill}.`, { do: 'turn_on', skill });
  if (readConfig(desk.home.path).disabledSkills.includes(skill))
    return todo(`The skill ${skill} is disabled in Hermes's config.yaml. Enable it there.`);
  return plugin.state === 'done' ? done('On.') : waiting('On, and waiting for the plugin.');
}
