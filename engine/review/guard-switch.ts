import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Guard } from '../../shared/guard.ts';
import { Refusal } from '../../shared/reason.ts';
import { CONFIG_FILE, editConfig, readConfig } from '../hermes/config.ts';
import { approvalIsOn, approvalSetting, SUBSYSTEMS } from '../hermes/pending.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { writeHome } from '../versions/write.ts';
import { fileAt, targetOf } from './changes.ts';
import { overdueItems } from './expiry.ts';
import { guardSettings } from './guard.ts';
import { overlay } from './overlay.ts';

export function guardStatus(desk: Desk): Guard {
  const { switched_on: _, ...settings } = guardSettings.read(desk);
  const { values } = readConfig(desk.home.path);
  const write_approval = { skills: approvalIsOn(values, 'skills'), memory: approvalIsOn(values, 'memory') };
  return { ...settings, write_approval, overdue: overdueItems(desk).length };
}

/** On, it has Hermes stage its skill and memory writes. Off, it undoes that where the guard was what did it. */
export function switchGuard(desk: Desk, actor: Actor, on: boolean): Guard {
  // Unlike routing, off is the unsafe way here, so the agent may not switch it either way.
  requireOperator(actor, 'switch the guard');
  const { values, problem } = readConfig(desk.home.path);
  if (problem) throw new Refusal('bad_config', `${problem.file}: ${problem.message}`);
  const { switched_on } = guardSettings.read(desk);
  const subsystems = SUBSYSTEMS.filter((one) =>
    on ? !approvalIsOn(values, one) : switched_on.includes(one) && approvalIsOn(values, one),
  );
  const commit = (): void =>
    void guardSettings.change(desk, actor, {
      on,
      switched_on: on ? [...new Set([...switched_on, ...subsystems])] : [],
    });
  if (subsystems.length === 0) commit();
  else {
    const file = fileAt(desk, 'file', CONFIG_FILE);
    const text = subsystems.reduce(
      (sofar, one) => editConfig(sofar, approvalSetting(one), on),
      snapshotText(desk, file.base) ?? '',
    );
    writeHome(desk, actor, {
      changes: [
        {
          ...targetOf(file),
          base: file.base,
          next: overlay(desk, file.base, { [CONFIG_FILE]: text }, 0o600),
        },
      ],
      origin: 'guard',
      action: on ? 'guard_on' : 'guard_off',
      subject: 'guard',
      reason: `Hermes's write approval switched ${on ? 'on' : 'off'} for ${subsystems.join(' and ')}.`,
      alsoCommit: commit,
    });
  }
  return guardStatus(desk);
}
