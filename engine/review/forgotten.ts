import type { Actor } from '../../shared/actor.ts';
import { isOffer, isWaiting } from '../../shared/proposal.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import type { Desk } from '../store/desk.ts';
import { dropUnusedSnapshots } from '../versions/erasure.ts';
import { decidedItems, findItem, type Item, saveItem, waitingItems, withdrawItem } from './items.ts';
import { withInbox } from './lock.ts';
import { reflexChange } from './reflex-changes.ts';

/** The proposals that were made from any of these episodes. Offers, and what Hermes staged or wrote, only cite them. */
export function proposalsFrom(desk: Desk, episodes: Set<string>): Item[] {
  return [...waitingItems(desk), ...decidedItems(desk, -1)].filter(
    (item) =>
      !isOffer(item) &&
      item.record === null &&
      item.form !== 'unreviewed' &&
      item.evidence.episodes.some((id) => episodes.has(id)),
  );
}

/** What the operator approved or edited is never erased. */
export function isOperatorsOwn(desk: Desk, { id, state, edited }: Item): boolean {
  const unsaved = desk.store.sql('SELECT 1 FROM unsaved_edits WHERE proposal_id = ?').get(id);
  return state === 'approved' || edited || unsaved !== undefined;
}

/** Every draft of a reflex that was ever proposed, and every file proposed under these ids. */
function draftsOf({ store }: Desk, ids: string[]): string[] {
  return store
    .sql<string>(
      `SELECT DISTINCT file.value ->> 'next' AS snapshot FROM audit, json_each(detail, '$.bytes') file
       WHERE action IN ('propose', 'reopen', 'withdraw') AND snapshot IS NOT NULL
         AND (file.value ->> 'path' LIKE '%/reflexes/%' OR detail ->> 'proposal' IN (SELECT value FROM json_each(?)))`,
    )
    .pluck()
    .all(JSON.stringify(ids));
}

/** Erases proposals once their episodes are forgotten. A pattern that the other episodes still show is offered again. */
export function eraseProposals(desk: Desk, actor: Actor, ids: string[]): void {
  const candidates = new Map(listCandidates(desk).map((candidate) => [candidate.id, candidate]));
  const erase = (item: Item): void => {
    const candidate = candidates.get(item.id);
    if (isWaiting(item) || !candidate)
      return withdrawItem(desk, actor, item, 'It was made from an episode that is forgotten.');
    // The operator's rejection stands, over the draft as it is without the episode.
    const change = reflexChange(desk, candidate.name, candidate.skill, candidate.yaml);
    const evidence = { episodes: candidate.episodes.map(({ id }) => id), notes: [] };
    saveItem(desk, {
      ...item,
      summary: candidate.summary,
      evidence,
      changes: [{ ...change, mined: change.next }],
    });
  };
  withInbox(desk, () =>
    desk.store.transaction('desk', () => {
      const items = ids
        .flatMap((id) => findItem(desk, id) ?? [])
        .filter((item) => !isOperatorsOwn(desk, item));
      items.forEach(erase);
      const shown = items.flatMap(({ changes }) => changes.flatMap(({ next }) => next ?? []));
      dropUnusedSnapshots(desk, [...shown, ...draftsOf(desk, ids)]);
    }),
  );
}
