import { type Actor, requireOperator, THE_DESK } from '../../../shared/actor.ts';
import type { LearnedValue } from '../../../shared/contract/values.ts';
import type { Episode } from '../../../shared/episode.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { NewValue } from '../../../shared/reflex/slots.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';
import { sha256 } from '../../versions/snapshots.ts';
import { valueKey } from '../match/new-values.ts';
import type { Reflex } from './reflexes.ts';

type Learner = Pick<Reflex, 'id' | 'name' | 'file'>;

/** The spelling in which a slot has learned a value, if it has. */
export type LearnedLookup = (slot: string, value: string) => string | undefined;

const ONE_VALUE = 'reflex_id = @reflex_id AND person = @person AND slot = @slot AND key = @key';

function placeOf({ id, file }: Learner, slot: string, value: string) {
  const key = sha256(valueKey(file.slots[slot] ?? { type: 'text' }, value));
  return { reflex_id: id, person: file.when.scope.person, slot, key };
}

export function learnedBy({ store }: Desk, reflex: Learner): LearnedLookup {
  return (slot, value) =>
    store
      .sql<string | null>(`SELECT value FROM learned_values WHERE ${ONE_VALUE}`)
      .pluck()
      .get(placeOf(reflex, slot, value)) ?? undefined;
}

/** For the person whom it serves, newest first. */
export function learnedValues({ store }: Desk, { id, file }: Learner): LearnedValue[] {
  return store
    .sql<LearnedValue>(
      `SELECT id, person, slot, value, episode_id, at FROM learned_values
       WHERE reflex_id = ? AND person = ? AND value IS NOT NULL ORDER BY at DESC, id DESC`,
    )
    .all(id, file.when.scope.person);
}

/** The log cannot be erased and an episode can, so an entry names the value by its number and its episode. */
function note(
  desk: Desk,
  actor: Actor,
  action: string,
  subject: string,
  reason: string,
  value: Taught,
): void {
  const { id, slot, person, episode_id } = value;
  audit(desk, actor, { action, subject, reason, detail: { value: id, slot, person, episode: episode_id } });
}

type Taught = Omit<LearnedValue, 'value' | 'at'>;

export function learnValue(desk: Desk, reflex: Learner, { slot, value }: NewValue, episode: Episode): void {
  desk.store.transaction('desk', () => {
    const added = desk.store
      .sql<Taught>(
        `INSERT INTO learned_values (reflex_id, person, slot, key, value, episode_id, at)
         VALUES (@reflex_id, @person, @slot, @key, @value, @episode_id, @at)
         ON CONFLICT DO UPDATE SET value = excluded.value, episode_id = excluded.episode_id, at = excluded.at
           WHERE value IS NULL AND at < excluded.at
         RETURNING id, person, slot, episode_id`,
      )
      .get({ ...placeOf(reflex, slot, value), value, episode_id: episode.id, at: episode.at });
    const reason = `Learned a value of ${slot}: the model did with it just what the reflex would have done`;
    if (added) note(desk, THE_DESK, 'learn_value', reflex.name, reason, added);
  });
}

/** The values that an episode taught. */
export function taughtBy({ store }: Desk, episodeId: string): (Taught & { value: string; reflex: string })[] {
  return store
    .sql<Taught & { value: string; reflex: string }>(
      `SELECT v.id, person, slot, value, episode_id, s.name AS reflex
       FROM learned_values v JOIN subjects s ON s.id = reflex_id WHERE episode_id = ? ORDER BY v.id`,
    )
    .all(episodeId);
}

/** Takes back what an episode taught. Another episode may teach it again. */
export function unlearnFrom(desk: Desk, episodeId: string, why: string): void {
  for (const taught of taughtBy(desk, episodeId)) {
    desk.store.transaction('desk', () => {
      desk.store.sql('DELETE FROM learned_values WHERE id = ?').run(taught.id);
      note(
        desk,
        THE_DESK,
        'remove_value',
        taught.reflex,
        `Removed a value of ${taught.slot}: ${why}`,
        taught,
      );
    });
  }
}

/** The next request with it goes to the model again. Without `slot`, it goes from every slot that has learned it. */
export function removeValue(
  desk: Desk,
  actor: Actor,
  reflex: Learner,
  value: string,
  slot?: string,
): LearnedValue[] {
  requireOperator(actor, 'remove a learned value');
  const removed = learnedValues(desk, reflex).filter(
    (each) =>
      (slot ?? each.slot) === each.slot &&
      placeOf(reflex, each.slot, each.value).key === placeOf(reflex, each.slot, value).key,
  );
  if (removed.length === 0)
    throw new Refusal(
      'no_value',
      `${reflex.name} has not learned "${value}". A value under \`seen\` in its file is removed by editing the file.`,
    );
  desk.store.transaction('desk', () => {
    for (const each of removed) {
      desk.store
        .sql('UPDATE learned_values SET value = NULL, episode_id = NULL, at = max(at, ?) WHERE id = ?')
        .run(desk.now().toISOString(), each.id);
      note(desk, actor, 'remove_value', reflex.name, `Removed a value of ${each.slot}`, each);
    }
  });
  return removed;
}
