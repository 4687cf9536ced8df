import type { Confidence, ConfidenceGate } from '../../shared/confidence.ts';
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

const TABLES = ['approved_backtest_cases', 'shadow_runs', 'runs'] as const;

const latest = (table: string, value: string, order: string): string =>
  `SELECT ${value} FROM ${table} WHERE reflex_id = ? AND hash = ? AND outcome <> 'unknown'
   ORDER BY ${order} DESC LIMIT ${LATEST}`;

/** A request waits for these, so a use is one number: odd for a success, and for a run rising with its decision. */
const BACKTEST = latest(TABLES[0], "outcome = 'success'", 'at');
const RUNS = TABLES.slice(1).map((table) => latest(table, "2 * seq + (outcome = 'success')", 'seq'));

const [SUCCESS, FAILURE]: [Use, Use] = [{ outcome: 'success' }, { outcome: 'failure' }];

/** The back-test, then shadow runs and real runs as they happened. */
function usesOf(desk: Desk, { id, hash }: Bytes): Use[] {
  const read = (sql: string): number[] => desk.store.sql<number>(sql).pluck().all(id, hash).reverse();
  const [shadowed = [], ran = []] = RUNS.map(read);
  const since = shadowed.concat(ran).sort((a, b) => a - b);
  return read(BACKTEST)
    .concat(since)
    .map((use) => (use % 2 === 1 ? SUCCESS : FAILURE));
}

function hasConfirmedSuccess(desk: Desk, { id, hash }: Bytes): boolean {
  return TABLES.some((table) =>
    desk.store.sql(`SELECT 1 FROM ${table} WHERE reflex_id = ? AND hash = ? AND confirmed`).get(id, hash),
  );
}

/** From the version before, passing over any that is this one under another name. */
function inheritance(desk: Desk, { id, hash }: Bytes): Tally {
  const parent = desk.store
    .sql<{ hash: string }>(
      `SELECT hash FROM reflex_approvals WHERE subject_id = @id
       AND seq < (SELECT min(seq) FROM reflex_approvals WHERE subject_id = @id AND hash = @hash)
       AND seq NOT IN (SELECT old.seq FROM reflex_approvals old JOIN reflex_approvals own USING (subject_id)
         WHERE subject_id = @id AND own.hash = @hash AND old.file <> own.file
           AND json_remove(old.file, '$.name') = json_remove(own.file, '$.name'))
       ORDER BY seq DESC`,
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
export function confidenceGate(desk: Desk, bytes: Bytes): ConfidenceGate {
  const tally = tallyFor(desk, bytes);
  const gate = gateFrom(tally, hasConfirmedSuccess(desk, bytes), gateSettings.read(desk).live);
  // A request waits for this, and `confidenceFrom` would work out the high end too.
  const figure =
    tally.successes + tally.failures === 0
      ? 'It has no evidence yet.'
      : `Its lower bound is ${Math.floor(lowOf(tally) * 100)}%.`;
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
