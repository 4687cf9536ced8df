import { THE_DESK } from '../../shared/actor.ts';
import type { ProposalEvidence } from '../../shared/proposal.ts';
import type { FileDiff } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import { fileTree, saveSnapshot } from '../versions/snapshots.ts';
import { addItem, type Change, digest, findItem, waitingOffers, withdrawItem } from './items.ts';
import { withInbox } from './lock.ts';

/** A move of a reflex's state that only the operator may make. It writes no file. */
export interface StateOffer {
  type: 'go_live' | 'reapprove';
  reflex: string;
  /** Names the exact bytes. A new key is a new item, and a rejected key is not offered again. */
  key: string;
  summary: string;
  /** What the operator should read first. */
  files: FileDiff[];
  skill?: string;
  evidence?: Partial<ProposalEvidence>;
}

const idOf = ({ type, reflex, key }: StateOffer): string => digest([type, reflex, key]).slice(0, 8);

function shown(desk: Desk, { path, before, after }: FileDiff): Change {
  const name = path.split('/').at(-1) ?? path;
  const snapshot = (text: string | null): string | null =>
    text === null ? null : saveSnapshot(desk, fileTree(name, text));
  return { kind: 'file', name, subject_id: null, path, base: snapshot(before), next: snapshot(after) };
}

function addOffer(desk: Desk, offer: StateOffer): void {
  addItem(desk, THE_DESK, {
    id: idOf(offer),
    kind: 'reflex',
    form: offer.type,
    subject: offer.reflex,
    skill: offer.skill ?? null,
    origin: 'desk',
    summary: offer.summary,
    source_key: offer.key,
    changes: offer.files.map((file) => shown(desk, file)),
    evidence: { episodes: offer.evidence?.episodes ?? [], notes: offer.evidence?.notes ?? [] },
  });
}

/** Takes all the offers that hold now, and withdraws the rest. */
export function replaceOffers(desk: Desk, offers: StateOffer[]): void {
  withInbox(desk, () => {
    const ids = new Set(offers.map(idOf));
    for (const item of waitingOffers(desk))
      if (!ids.has(item.id)) withdrawItem(desk, THE_DESK, item, 'The offer no longer holds.');
    for (const offer of offers) {
      const known = findItem(desk, idOf(offer));
      // One that was accepted and holds again, as after a return to shadow, is a new question.
      if (!known || known.state === 'approved') addOffer(desk, offer);
    }
  });
}
