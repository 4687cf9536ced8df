import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Guard, GuardPolicies } from '../../shared/guard.ts';
import { Refusal } from '../../shared/reason.ts';
import { editConfig, readConfig } from '../hermes/config.ts';
import { approvalIsOn, approvalSetting, SUBSYSTEMS, type Subsystem } from '../hermes/pending.ts';
import type { Desk } from '../store/desk.ts';
import { configBytes } from '../versions/config-edits.ts';
import { writeHome } from '../versions/write.ts';
import { overdueItems } from './expiry.ts';
import { guardSettings } from './guard.ts';

export function guardStatus(desk: Desk): Guard {
  const { switched_on: _, ...settings } = guardSettings.read(desk);
  const { values } = readConfig(desk.home.path);
  const write_approval = { skills: approvalIsOn(values, 'skills'), memory: approvalIsOn(values, 'memory') };
  return { ...settings, write_approval, overdue: overdueItems(desk).length };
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
  const commit = (): void => void guardSettings.change(desk, actor, { ...change, switched_on: ours });
  if (toEdit.length === 0) return commit();
  const before = configBytes(desk);
  const text = toEdit.reduce(
    (sofar, one) => editConfig(sofar, approvalSetting(one), wanted(one)),
    before?.toString() ?? '',
  );
  writeHome(desk, actor, {
    changes: [],
    config: { before, after: Buffer.from(text) },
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
