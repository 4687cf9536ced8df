// A decision is masked from its own request. Its episode is masked from the whole session, and so may know more.
import type { Desk } from '../store/desk.ts';
import { maskRow, readRows } from '../store/quoting.ts';
import { KnownSecrets } from '../text/known-secrets.ts';
import { MASK } from '../text/secrets.ts';
import { storedRequest } from './stored.ts';

/** The columns that quote a request, its steps or their output. A `*` marks JSON. */
export const QUOTING_A_DECISION = {
  decisions: 'request decision*',
  runs: 'steps* detail wrong line seen*',
  shadow_runs: 'model_steps* detail line',
};

/** What stands in `plain` where `masked` has a mask. Null if they differ anywhere else. */
export function behindMasks(masked: string, plain: string): string[] | null {
  const [first = '', ...rest] = masked.split(MASK);
  if (!plain.startsWith(first)) return null;
  const hidden: string[] = [];
  let at = first.length;
  for (const [index, part] of rest.entries()) {
    const next = index === rest.length - 1 ? plain.length - part.length : plain.indexOf(part, at + 1);
    if (next <= at || !plain.startsWith(part, next)) return null;
    hidden.push(plain.slice(at, next));
    at = next + part.length;
  }
  return at === plain.length ? hidden : null;
}

/** Masks in a decision, and in its run, what its episode's request has masked. */
export function maskLikeEpisode(desk: Desk, seq: number): void {
  const requests = desk.store
    .sql<{ own: string; episode: string }>(
      `SELECT d.request AS own, e.request AS episode FROM decisions d JOIN episodes e ON e.id = episode_id WHERE d.seq = ?`,
    )
    .get(seq);
  const known = new KnownSecrets();
  for (const secret of (requests && behindMasks(storedRequest(requests.episode), requests.own)) ?? [])
    known.add(secret);
  if (known.isEmpty) return;
  for (const [table, columns] of Object.entries(QUOTING_A_DECISION))
    for (const row of readRows(desk, table, columns, 'seq = ?', seq)) maskRow(desk, row, known);
}
