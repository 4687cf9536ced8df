import { type Actor, requireOperator } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import { type SwitchChange, Switches, Tuning } from '../../shared/switches.ts';
import type { Desk } from '../store/desk.ts';
import { defineSettings } from '../store/settings.ts';
import { scanHome } from '../versions/scan.ts';
import { listSubjects } from '../versions/subjects.ts';

const switchSettings = defineSettings('routing', Switches);

export const tuningSettings = defineSettings('routing_tuning', Tuning);

/** Read afresh for every request, so a switch holds from the next one in every process. */
export function readSwitches(desk: Desk): Switches {
  return switchSettings.read(desk);
}

/** A misspelt name must not pass for a skill switched off. */
function requireSkill(desk: Desk, name: string): void {
  const isKnown = (): boolean => listSubjects(desk, 'skill').some((skill) => skill.name === name);
  if (isKnown() || readSwitches(desk).skills_off.includes(name)) return;
  // A switch never waits for the index, which may not have seen the skill yet.
  scanHome(desk);
  if (!isKnown()) throw new Refusal('no_skill', `No skill is called "${name}", so nothing was switched.`);
}

export function setSwitch(desk: Desk, actor: Actor, { on, name, skill }: SwitchChange): Switches {
  if (on) requireOperator(actor, 'switch routing on');
  if (skill !== undefined) requireSkill(desk, skill);
  return desk.store.transaction('desk', () => {
    if (skill === undefined) return switchSettings.change(desk, actor, { [name]: on });
    const others = readSwitches(desk).skills_off.filter((other) => other !== skill);
    return switchSettings.change(desk, actor, { skills_off: on ? others : [...others, skill].sort() });
  });
}
