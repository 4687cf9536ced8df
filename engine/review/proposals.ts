import { isWaiting, type Proposal } from '../../shared/proposal.ts';
import { HOUR_MS, type Time } from '../../shared/time.ts';
import type { FileDiff } from '../../shared/version.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import type { Desk } from '../store/desk.ts';
import { filesOf } from './changes.ts';
import { guardSettings } from './guard.ts';
import { getItem, type Item } from './items.ts';
import { afterWaiting } from './waiting-time.ts';
import { effectOf } from './reflex/effect.ts';

/** Only what Hermes staged expires, and only once the operator could have seen it. */
export function expiryOf(desk: Desk, item: Item, hours: number): Time | null {
  if (!item.record || !item.shown_at || !isWaiting(item)) return null;
  return afterWaiting(desk, item.shown_at, hours * HOUR_MS);
}

/** The ids of the candidates whose back-test fails, which are also their proposals'. */
export function failedCandidates(desk: Desk, only?: string[]): string[] {
  return listCandidates(desk, only).flatMap(({ id, backtest }) => (backtest.gate === 'failed' ? id : []));
}

/** A caller with many items reads `guard` and `failed` once. */
export function toProposal(
  desk: Desk,
  item: Item,
  guard = guardSettings.read(desk),
  failed = failedCandidates(desk, [item.id]),
): Proposal {
  const {
    changes: _,
    evidence: _evidence,
    source_key: _key,
    opened: _opened,
    shown_at: _shown,
    record,
    ...fields
  } = item;
  const expires_at = guard.expire ? expiryOf(desk, item, guard.expire_after_hours) : null;
  const backtest_failed = isWaiting(item) && !item.edited && failed.includes(item.id);
  const effect = effectOf(desk, item);
  return { ...fields, staged: record !== null, expires_at, backtest_failed, ...(effect && { effect }) };
}

export function getProposal(desk: Desk, id: string): Proposal {
  return toProposal(desk, getItem(desk, id));
}

/** The files that a proposal changes, on both sides. */
export function proposalFiles(desk: Desk, id: string): FileDiff[] {
  return filesOf(desk, getItem(desk, id));
}
