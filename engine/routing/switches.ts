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

/** The switches as they bear on one person's request. */
export function switchesFor(desk: Desk, person: string | null): Switches {
  const switches = readSwitches(desk);
  return person !== null && switches.people_off.includes(person) ? { ...switches, routing: false } : switches;
}

/** A misspelt name must not pass for a skill switched off. */
function requireSkill(desk: Desk, name: string): void {
  const isKnown = (): boolean => listSubjects(desk, 'skill').some((skill) => skill.name === name);
  if (isKnown() || readSwitches(desk).skills_off.includes(name)) return;
  // A switch never waits for the index, which may not have seen the skill yet.
  scanHome(desk);
  if (!isKnown()) throw new Refusal('no_skill', `No skill is called "${name}", so nothing was switched.`);
}

export function setSwitch(desk: Desk, actor: Actor, { on, name, skill, person }: SwitchChange): Switches {
  if (on) requireOperator(actor, 'switch routing on');
  if (skill !== undefined) requireSkill(desk, skill);
  return desk.store.transaction('desk', () => {
    const [list, one] =
      skill === undefined ? (['people_off', person] as const) : (['skills_off', skill] as const);
    if (one === undefined) return switchSettings.change(desk, actor, { [name]: on });
    const off = readSwitches(desk)[list];
    if (on && list === 'people_off' && !off.includes(one))
      throw new Refusal('no_person', `Routing is not off for "${one}", so nothing was switched.`);
    const others = off.filter((other) => other !== one);
    return switchSettings.change(desk, actor, { [list]: on ? others : [...others, one].sort() });
  });
}
