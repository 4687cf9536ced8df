import type { ReflexRun, RunStep, Saved } from '../../shared/decision.ts';
import type { Seen } from '../../shared/reflex/checks.ts';
import type { Ending as Interpreted } from '../reflexes/program/interpreter.ts';
import type { Desk } from '../store/desk.ts';
import type { Bytes } from './evidence.ts';
import { maskedForDecision } from './stored.ts';

export type RunEnd = Pick<ReflexRun, 'state' | 'detail' | 'outcome'>;

export function beginRun(desk: Desk, seq: number, { id, hash }: Bytes, supervised: boolean): void {
  desk.store
    .sql(
      "INSERT INTO runs (seq, at, reflex_id, hash, supervised, state, steps) VALUES (?, ?, ?, ?, ?, 'running', '[]')",
    )
    .run(seq, desk.now().toISOString(), id, hash, Number(supervised));
}

export function recordSteps(desk: Desk, seq: number, steps: RunStep[]): void {
  desk.store
    .sql('UPDATE runs SET steps = ? WHERE seq = ?')
    .run(JSON.stringify(maskedForDecision(desk, seq, steps)), seq);
}

export function endRun(desk: Desk, seq: number, steps: RunStep[], { state, detail, outcome }: RunEnd): void {
  const settled = steps.map((step) => (step.status === 'issued' ? { ...step, status: 'unknown' } : step));
  desk.store
    .sql('UPDATE runs SET steps = ?, state = ?, detail = ?, outcome = ? WHERE seq = ?')
    .run(
      JSON.stringify(maskedForDecision(desk, seq, settled)),
      state,
      maskedForDecision(desk, seq, detail),
      outcome,
      seq,
    );
}

const KEPT_LINE = 500;

/** Where its checks led. `seen` is kept only for a job, whose next run compares with it. */
export function recordChecks(
  desk: Desk,
  seq: number,
  { branch, line }: Interpreted,
  seen: Seen | null,
): void {
  desk.store
    .sql('UPDATE runs SET branch = ?, line = ?, seen = ? WHERE seq = ?')
    .run(
      branch,
      line && maskedForDecision(desk, seq, line).slice(0, KEPT_LINE),
      seen && JSON.stringify(seen),
      seq,
    );
}

export function recordSaved(desk: Desk, seq: number, saved: Saved): void {
  desk.store.sql('UPDATE runs SET saved = ? WHERE seq = ?').run(JSON.stringify(saved), seq);
}

type Row = Omit<ReflexRun, 'steps' | 'saved' | 'supervised'> & {
  steps: string;
  saved: string | null;
  supervised: number;
};

export function runAt(desk: Desk, seq: number): ReflexRun | null {
  const row = desk.store
    .sql<Row>(
      'SELECT state, supervised, steps, detail, branch, line, outcome, wrong, saved FROM runs WHERE seq = ?',
    )
    .get(seq);
  if (!row) return null;
  const saved = JSON.parse(row.saved ?? 'null') as Saved | null;
  return { ...row, supervised: row.supervised === 1, steps: JSON.parse(row.steps) as RunStep[], saved };
}

/** The reflex and version that a decision ran. */
export function bytesOfRun(desk: Desk, seq: number): Bytes | undefined {
  return desk.store.sql<Bytes>('SELECT reflex_id AS id, hash FROM runs WHERE seq = ?').get(seq);
}

/** A spot check that the provider could not take leaves no shadow run, so this count goes on. */
export function runsSinceSpotCheck(desk: Desk, { id, hash }: Bytes): number {
  const row = desk.store
    .sql<{ runs: number }>(
      `SELECT count(*) AS runs FROM runs WHERE reflex_id = @id AND hash = @hash AND NOT supervised
       AND seq > (SELECT coalesce(max(seq), 0) FROM shadow_runs WHERE reflex_id = @id AND hash = @hash)`,
    )
    .get({ id, hash });
  return row?.runs ?? 0;
}

const ABANDONED_AFTER_MS = 3_600_000;

/** Closes the runs of a Hermes and an engine that both died. Nothing is known of them, so they count for nothing. */
export function closeAbandonedRuns(desk: Desk): void {
  const before = new Date(desk.now().getTime() - ABANDONED_AFTER_MS).toISOString();
  for (const { seq } of desk.store
    .sql<{ seq: number }>("SELECT seq FROM runs WHERE state = 'running' AND at < ?")
    .all(before)) {
    const detail = 'Hermes never said how the run ended.';
    endRun(desk, seq, runAt(desk, seq)?.steps ?? [], { state: 'stopped', detail, outcome: 'unknown' });
  }
}
