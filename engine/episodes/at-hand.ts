import type { Episode } from '../../shared/episode.ts';
import type { Desk } from '../store/desk.ts';

/** About one round of indexing. Unpacked, they take three times as much. */
const MOST_PACKED_BYTES = 5_000_000;
const LEAST_BYTES = 1000;

export type Revised = Episode & { revision: number };

interface Held {
  episodes: Map<string, { episode: Revised; bytes: number }>;
  bytes: number;
}

const held = new WeakMap<Desk, Held>();

/** Keeps an episode that one stage has unpacked for the stages that follow it, in place of the oldest. */
export function keepAtHand(desk: Desk, episode: Revised, packedBytes: number): Revised {
  const all: Held = held.get(desk) ?? { episodes: new Map(), bytes: 0 };
  held.set(desk, all);
  const bytes = Math.max(LEAST_BYTES, packedBytes);
  all.bytes += bytes - (all.episodes.get(episode.id)?.bytes ?? 0);
  all.episodes.set(episode.id, { episode, bytes });
  for (const [id, oldest] of all.episodes) {
    if (all.bytes <= MOST_PACKED_BYTES) break;
    all.episodes.delete(id);
    all.bytes -= oldest.bytes;
  }
  return episode;
}

/** An episode kept by `keepAtHand`, unless it has changed since. Its steps are shared, so none may be altered. */
export function atHand(desk: Desk, id: string): Episode | undefined {
  const kept = held.get(desk)?.episodes.get(id)?.episode;
  if (!kept) return undefined;
  const { revision, ...episode } = kept;
  const stored = desk.store.sql<number>('SELECT revision FROM episode_rows WHERE id = ?').pluck().get(id);
  return stored === revision ? episode : undefined;
}

export function clearAtHand(desk: Desk): void {
  held.delete(desk);
}
