import { randomBytes } from 'node:crypto';
import type { Speaker, TurnEnded } from '../../shared/bridge.ts';
import type { Decision, DecisionFilter, DecisionRow, RecordedDecision } from '../../shared/decision.ts';
import { Refusal } from '../../shared/reason.ts';
import { taughtBy } from '../reflexes/registry/learned-values.ts';
import type { Desk } from '../store/desk.ts';
import { KnownSecrets } from '../text/known-secrets.ts';
import { maskSecrets } from '../text/secrets.ts';
import { runAt } from './runs.ts';
import { shadowRunAt } from './shadow.ts';
import { maskedForDecision, noteSecrets, storedRequest } from './stored.ts';
import { BRANCH_COLUMNS, type BranchColumns, branchFinder } from './taken.ts';

export interface Origin extends Speaker {
  turn: string;
  session_id: string;
  person: string | null;
  request: string;
}

/** Gives its place in the log, which its run or shadow run shares. */
export function recordDecision(desk: Desk, origin: Origin, decision: Decision): number {
  const known = new KnownSecrets().learn(origin.request, true).learn(decision);
  const { lastInsertRowid } = desk.store
    .sql(
      `INSERT INTO decisions (id, turn, at, session_id, platform, sender, person, request, route, reflex, decision)
       VALUES (@id, @turn, @at, @session_id, @platform, @sender, @person, @request, @route, @reflex, @decision)`,
    )
    .run({
      ...origin,
      id: randomBytes(6).toString('hex'),
      at: desk.now().toISOString(),
      request: known.masked(storedRequest(origin.request)),
      route: decision.route,
      reflex: decision.fit?.reflex ?? null,
      decision: JSON.stringify(known.masked(decision)),
    });
  noteSecrets(desk, Number(lastInsertRowid), known);
  return Number(lastInsertRowid);
}

/** For what is learnt only as Hermes is about to call the model. */
export function amendDecision(desk: Desk, seq: number, decision: Decision): void {
  desk.store
    .sql('UPDATE decisions SET route = ?, decision = ? WHERE seq = ?')
    .run(decision.route, JSON.stringify(maskedForDecision(desk, seq, decision)), seq);
}

export function recordCost(desk: Desk, seq: number, { model_calls, tokens, duration_ms }: TurnEnded): void {
  desk.store
    .sql('UPDATE decisions SET model_calls = ?, tokens = ?, duration_ms = ? WHERE seq = ?')
    .run(model_calls, Math.round(tokens), Math.round(duration_ms), seq);
}

const JOINED = 'decisions d LEFT JOIN runs r USING (seq) LEFT JOIN shadow_runs s USING (seq)';

type Stored = Omit<RecordedDecision, keyof Decision | 'run' | 'shadow' | 'taken' | 'learned'> &
  BranchColumns & { seq: number; decision: string };
export type Logged = RecordedDecision & { seq: number };

function latestWhere(desk: Desk, where: string, ...values: unknown[]): Logged | undefined {
  const row = desk.store
    .sql<Stored>(`SELECT d.*, ${BRANCH_COLUMNS} FROM ${JOINED} WHERE ${where} ORDER BY d.seq DESC LIMIT 1`)
    .get(...values);
  if (!row) return undefined;
  const { decision, reflex_id, hash, branch, ...rest } = row;
  return {
    ...rest,
    ...(JSON.parse(decision) as Decision),
    run: runAt(desk, row.seq),
    shadow: shadowRunAt(desk, row.seq),
    taken: branchFinder(desk)({ reflex_id, hash, branch }),
    learned: row.episode_id === null ? [] : taughtBy(desk, row.episode_id),
  };
}

export function decisionOfTurn(desk: Desk, turn: string): Logged | undefined {
  return latestWhere(desk, 'turn = ?', turn);
}

/** The latest request that this person made on this platform. */
export function latestDecisionOf(desk: Desk, person: string, platforms: string[]): Logged | undefined {
  return latestWhere(
    desk,
    'person = ? AND platform IN (SELECT value FROM json_each(?))',
    person,
    JSON.stringify(platforms),
  );
}

/** By its id or its episode's; by default the latest. */
export function findDecision(desk: Desk, id?: string): Logged {
  const found =
    id === undefined ? latestWhere(desk, '1') : latestWhere(desk, 'id = ? OR episode_id = ?', id, id);
  if (found) return found;
  const cause = id === undefined ? 'No decision has been recorded yet.' : `There is no decision ${id}.`;
  throw new Refusal(
    'no_decision',
    cause,
    id === undefined ? '`reflex-desk doctor` checks the plugin.' : undefined,
  );
}

const SHOWN = {
  all: '1',
  ran: "d.route = 'REFLEX'",
  answered: "d.route = 'REFLEX' AND r.state = 'answered' AND r.wrong IS NULL",
  handed_over: "d.route = 'REFLEX' AND r.state IN ('handed_over', 'fell_back')",
  hinted: "d.route IN ('FAST', 'HYBRID')",
  compared: 's.seq IS NOT NULL',
  declined:
    "d.route <> 'REFLEX' AND s.seq IS NULL AND (d.reflex IS NOT NULL OR d.decision ->> '$.runners_up[0]' IS NOT NULL)",
};

/** Newest first. */
export function listDecisions(
  desk: Desk,
  { show, reflex, search, before, limit }: DecisionFilter,
): DecisionRow[] {
  const takenIn = branchFinder(desk);
  return desk.store
    .sql<Omit<DecisionRow, 'taken'> & BranchColumns>(
      `SELECT d.seq, d.id, d.at, substr(d.request, 1, 200) AS request, d.route, d.platform, d.reflex,
         iif(r.wrong IS NULL, coalesce(r.state, s.state), 'wrong') AS result, d.decision ->> '$.reasons[0].detail' AS reason,
         coalesce(r.line, s.line) AS line, coalesce(r.detail, s.detail) AS detail, ${BRANCH_COLUMNS}
       FROM ${JOINED}
       WHERE ${SHOWN[show]} AND ${reflex ? 'd.reflex = @reflex' : '1'} AND ${search ? 'contains(d.request, @search)' : '1'}
         AND d.seq < @before
       ORDER BY d.seq DESC LIMIT @limit`,
    )
    .all({ reflex, search: search && maskSecrets(search), before: before ?? Number.MAX_SAFE_INTEGER, limit })
    .map(({ reflex_id, hash, branch, ...row }) => ({ ...row, taken: takenIn({ reflex_id, hash, branch }) }));
}
