import type { Confidence, Gate } from '../../shared/confidence.ts';
import { gateFrom, gateSettings } from '../confidence/gates.ts';
import {
  confidenceFrom,
  inheritedFrom,
  lowOf,
  NO_USES,
  type Tally,
  tallyOf,
  type Use,
} from '../confidence/posterior.ts';
import type { Desk } from '../store/desk.ts';

/** Evidence belongs to a reflex's bytes, so restored bytes regain their own. */
export interface Bytes {
  id: string;
  hash: string;
}

/** Older evidence has faded to nothing. */
const LATEST = 300;

const latest = (table: string, order: string): string =>
  `SELECT * FROM (SELECT ${order} AS n, outcome FROM ${table}
   WHERE reflex_id = @id AND hash = @hash AND outcome <> 'unknown' ORDER BY ${order} DESC LIMIT ${LATEST})`;

const TABLES = ['approved_backtest_cases', 'shadow_runs', 'runs'] as const;

const [SUCCESS, FAILURE]: [Use, Use] = [{ outcome: 'success' }, { outcome: 'failure' }];

/** The back-test, then shadow runs and real runs as they happened. A request waits for this, so it is one row: a letter to a use. */
function usesOf(desk: Desk, { id, hash }: Bytes): Use[] {
  const letters = (rows: string): string =>
    `(SELECT coalesce(group_concat(substr(outcome, 1, 1), '' ORDER BY n), '') FROM (${rows}))`;
  const since = `${latest(TABLES[1], 'seq')} UNION ALL ${latest(TABLES[2], 'seq')}`;
  const uses = desk.store
    .sql<string>(`SELECT ${letters(latest(TABLES[0], 'at'))} || ${letters(since)}`)
    .pluck()
    .get({ id, hash });
  return Array.from(uses ?? '', (letter) => (letter === 's' ? SUCCESS : FAILURE));
}

function hasConfirmedSuccess(desk: Desk, { id, hash }: Bytes): boolean {
  return TABLES.some((table) =>
    desk.store.sql(`SELECT 1 FROM ${table} WHERE reflex_id = ? AND hash = ? AND confirmed`).get(id, hash),
  );
}

function inheritance(desk: Desk, { id, hash }: Bytes): Tally {
  const parent = desk.store
    .sql<{ hash: string }>(
      `SELECT hash FROM reflex_approvals WHERE subject_id = @id
       AND seq < (SELECT min(seq) FROM reflex_approvals WHERE subject_id = @id AND hash = @hash) ORDER BY seq DESC`,
    )
    .get({ id, hash });
  return parent ? inheritedFrom(tallyOf(usesOf(desk, { id, hash: parent.hash }))) : NO_USES;
}

function tallyFor(desk: Desk, bytes: Bytes): Tally {
  return tallyOf(usesOf(desk, bytes), inheritance(desk, bytes));
}

export function reflexConfidence(desk: Desk, bytes: Bytes): Confidence | null {
  return confidenceFrom(tallyFor(desk, bytes));
}

/** The gate for running live, with the figure in its words. */
export function confidenceGate(desk: Desk, bytes: Bytes): Gate {
  const tally = tallyFor(desk, bytes);
  const gate = gateFrom(tally, hasConfirmedSuccess(desk, bytes), gateSettings.read(desk).live);
  const figure =
    tally.successes + tally.failures === 0
      ? 'It has no evidence yet.'
      : `Its lower bound is ${Math.round(lowOf(tally) * 100)}%.`;
  return { ...gate, detail: `${figure} ${gate.detail}` };
}

/** The episodes in which the model did what these bytes would have, latest first. */
export function agreeingEpisodes(desk: Desk, { id, hash }: Bytes, limit: number): string[] {
  return desk.store
    .sql<{ episode_id: string }>(
      `SELECT episode_id, at FROM approved_backtest_cases WHERE reflex_id = @id AND hash = @hash AND verdict <> 'wrong'
       UNION SELECT episode_id, d.at FROM shadow_runs s JOIN decisions d USING (seq)
         WHERE reflex_id = @id AND hash = @hash AND state = 'agreed'
       ORDER BY 2 DESC LIMIT @limit`,
    )
    .all({ id, hash, limit })
    .map((row) => row.episode_id);
}
