import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Guard, GuardPolicies } from '../../shared/guard.ts';
import { Refusal } from '../../shared/reason.ts';
import { editConfig, readConfig } from '../hermes/config.ts';
import { approvalIsOn, approvalSetting, SUBSYSTEMS, type Subsystem } from '../hermes/pending.ts';
import { type Mapping, parseMapping, valueAt } from '../hermes/yaml.ts';
import type { Desk } from '../store/desk.ts';
import { exactText } from '../text/decode.ts';
import { configBytes, configsBefore } from '../versions/config-edits.ts';
import { writeHome } from '../versions/write.ts';
import { overdueItems } from './expiry.ts';
import { guardSettings } from './guard.ts';

export function guardStatus(desk: Desk): Guard {
  const { switched_on: _, added: _added, ...settings } = guardSettings.read(desk);
  const { values } = readConfig(desk.home.path);
  const write_approval = { skills: approvalIsOn(values, 'skills'), memory: approvalIsOn(values, 'memory') };
  return { ...settings, write_approval, overdue: overdueItems(desk).length };
}

const valuesOf = (text: string): Mapping => {
  const parsed = parseMapping(text);
  return 'values' in parsed ? parsed.values : {};
};

/** The section and the key that switching this approval on would add to config.yaml. */
function missingKeys(values: Mapping, one: Subsystem): string[] {
  const paths = [[one], approvalSetting(one)];
  return paths.filter((path) => valueAt(values, path) === undefined).map((path) => path.join('.'));
}

/** config.yaml without the guard's edits: the very bytes that it had or, if it has been edited since, with their keys taken back. */
function unguarded(desk: Desk, now: Buffer | null): Buffer | null {
  const { switched_on, added } = guardSettings.read(desk);
  const stillOn = (bytes: Buffer | null): Subsystem[] =>
    switched_on.filter((one) => approvalIsOn(valuesOf(exactText(bytes)), one));
  if (stillOn(now).length === 0) return now;
  for (const bytes of configsBefore(desk, 'edit_config', now)) if (stillOn(bytes).length === 0) return bytes;
  const text = stillOn(now).reduce((sofar, one) => {
    const path = approvalSetting(one);
    if (!added.includes(path.join('.'))) return editConfig(sofar, path, false);
    const alone = Object.keys(valuesOf(sofar)[one] ?? {}).length === 1;
    return editConfig(sofar, alone && added.includes(one) ? [one] : path, undefined);
  }, exactText(now));
  return Buffer.from(text);
}

/** Makes config.yaml agree with the new settings, and commits the two together. It switches off only what it switched on. */
function applyToConfig(desk: Desk, actor: Actor, change: Partial<GuardPolicies & { on: boolean }>): void {
  const { values, problem } = readConfig(desk.home.path);
  if (problem) throw new Refusal('bad_config', `${problem.file}: ${problem.message}`);
  const { on, stage_memory, switched_on } = { ...guardSettings.read(desk), ...change };
  const wanted = (one: Subsystem): boolean => on && (one === 'skills' || stage_memory);
  const toEdit = SUBSYSTEMS.filter(
    (one) => wanted(one) !== approvalIsOn(values, one) && (wanted(one) || switched_on.includes(one)),
  );
  const ours = SUBSYSTEMS.filter((one) => wanted(one) && [...toEdit, ...switched_on].includes(one));
  const before = configBytes(desk);
  const original = unguarded(desk, before);
  const text = exactText(original);
  const added = ours.flatMap((one) => missingKeys(valuesOf(text), one));
  const commit = (): void => void guardSettings.change(desk, actor, { ...change, switched_on: ours, added });
  if (toEdit.length === 0) return commit();
  const guarded = ours.reduce((sofar, one) => editConfig(sofar, approvalSetting(one), true), text);
  writeHome(desk, actor, {
    changes: [],
    config: { before, after: ours.length > 0 ? Buffer.from(guarded) : original },
    origin: 'guard',
    action: 'edit_config',
    subject: 'guard',
    reason: toEdit.map((one) => `${approvalSetting(one).join('.')} set to ${wanted(one)}`).join(', '),
    alsoCommit: commit,
  });
}

export function switchGuard(desk: Desk, actor: Actor, on: boolean): Guard {
  // Unlike routing, off is the unsafe way here, so the agent may not switch it either way.
  requireOperator(actor, 'switch the guard');
  applyToConfig(desk, actor, { on });
  return guardStatus(desk);
}

export function changePolicies(desk: Desk, actor: Actor, change: Partial<GuardPolicies>): Guard {
  requireOperator(actor, "change the guard's policies");
  if (change.stage_memory !== undefined && guardSettings.read(desk).on) applyToConfig(desk, actor, change);
  else guardSettings.change(desk, actor, change);
  return guardStatus(desk);
}
