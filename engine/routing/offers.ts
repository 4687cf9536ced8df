import type { Actor } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import { afterReapproval } from '../../shared/reflex/wording.ts';
import { checkBinding, unboundBy } from '../reflexes/registry/binding.ts';
import { findReflex, type Reflex } from '../reflexes/registry/reflexes.ts';
import type { StateOffer } from '../review/offers.ts';
import { reapprovalOf, reapproveBinding } from '../review/reflex/reapproval.ts';
import { isUnchecked } from '../review/reflex/upgrade.ts';
import type { Desk } from '../store/desk.ts';
import { blobText } from '../versions/snapshots.ts';
import { agreeingEpisodes } from './evidence.ts';
import { moveReflex, recordGates } from './moves.ts';

const EPISODES_SHOWN = 20;

/** A name may fit two reflexes, so a key names its own, and the bytes. */
const keyOf = ({ id, approval }: Reflex, hash: string): string => `${id} ${approval} ${hash}`;

function toGoLive(desk: Desk, reflex: Reflex): StateOffer[] {
  if (isUnchecked(desk, reflex)) return [];
  const gates = recordGates(desk, reflex);
  if (!gates.every(({ open }) => open)) return [];
  const text = blobText(desk, reflex.hash);
  const notes = gates.map(({ code, detail }) => ({ code, detail }));
  return [
    {
      type: 'go_live',
      reflex: reflex.name,
      skill: reflex.skill,
      key: keyOf(reflex, reflex.hash),
      summary: `${reflex.name} is ready to go live`,
      files: [{ path: reflex.path, before: text, after: text }],
      evidence: { episodes: agreeingEpisodes(desk, reflex, EPISODES_SHOWN), notes },
    },
  ];
}

function toReapprove(desk: Desk, reflex: Reflex): StateOffer[] {
  const { holds, fileChanged, changes, hash } = checkBinding(desk, reflex);
  if (holds || fileChanged) return [];
  const names = changes.map(({ path }) => path.split(/[\\/]/).at(-1) ?? path);
  const { causes, state } = reapprovalOf(desk, reflex, names);
  const reported = state === 'suspended' ? ', and a run was reported as wrong' : '';
  const notes = [...causes, afterReapproval(state), ...unboundBy(reflex.file, reflex.skill_dir)].map(
    (detail) => ({ code: 'suspended', detail }),
  );
  return [
    {
      type: 'reapprove',
      reflex: reflex.name,
      skill: reflex.skill,
      key: keyOf(reflex, hash) + (causes.length > 1 ? ` ${causes.length}` : ''),
      summary: `${reflex.name} is suspended: ${names.join(', ')} changed${reported}`,
      files: changes,
      evidence: { notes },
    },
  ];
}

/** What the inbox should put to the operator about this reflex now. */
export function offersFor(desk: Desk, reflex: Reflex): StateOffer[] {
  if (reflex.state === 'suspended') return toReapprove(desk, reflex);
  return reflex.state === 'shadow' || reflex.state === 'supervised' ? toGoLive(desk, reflex) : [];
}

export function acceptOffer(
  desk: Desk,
  actor: Actor,
  { type, key }: Pick<StateOffer, 'type' | 'reflex' | 'key'>,
): void {
  const [id = '', , hash = ''] = key.split(' ');
  const reflex = findReflex(desk, id);
  if (!offersFor(desk, reflex).some((offer) => offer.type === type && offer.key === key)) {
    throw new Refusal('stale', `This offer no longer holds: ${reflex.name} has changed since. See its page.`);
  }
  if (type === 'reapprove') reapproveBinding(desk, actor, reflex, hash);
  else moveReflex(desk, actor, { name: id, state: 'live', reason: "Accepted the inbox's offer to go live." });
}
