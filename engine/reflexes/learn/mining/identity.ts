import { createHash } from 'node:crypto';
import { THE_DESK } from '../../../../shared/actor.ts';
import type { BacktestFigures } from '../../../../shared/candidate.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { audit } from '../../../store/audit.ts';
import type { Desk } from '../../../store/desk.ts';
import { splitCall } from '../compiling/call-parts.ts';
import { freshName } from '../compiling/counting.ts';

export interface CandidateIdentity {
  id: string;
  name: string;
}

interface Row extends CandidateIdentity {
  shape: string;
  episodes: string;
}

const REMEMBERED_EPISODES = 20;

export const patternDigest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** The same for two files whose steps do the same, whatever they call their values and however they quote them. */
export function shapeOf({ steps, when }: ReflexFile): string {
  const calls = steps.map(({ tool, args }) => {
    const { frame, parts } = splitCall({
      tool,
      args: JSON.parse(JSON.stringify(args).replace(/\{\{[\w.-]+\}\}/g, 'VALUE')) as typeof args,
    });
    return [frame, parts.map(({ text }) => text)];
  });
  return patternDigest([calls, when.scope.cwd]);
}

/** The first of the names that no reflex and no other candidate has; failing all, the first with a number. */
export function unusedName(desk: Desk, names: string[], own = ''): string {
  const taken = desk.store.sql(
    `SELECT 1 FROM candidate_ids WHERE name = @name AND id <> @own
     UNION ALL SELECT 1 FROM subjects WHERE kind = 'reflex' AND name = @name`,
  );
  const isTaken = (name: string): boolean => taken.get({ name, own }) !== undefined;
  return names.find((name) => !isTaken(name)) ?? freshName(names[0] ?? 'reflex', isTaken, '-');
}

/** Once the operator has opened or decided on a candidate, it keeps the name that it had then. */
function wasSeen({ store }: Desk, id: string): boolean {
  return (
    store.sql('SELECT 1 FROM proposals WHERE id = ? AND (opened OR decided_at IS NOT NULL)').get(id) !==
    undefined
  );
}

interface Wanted {
  bucket: string;
  file: ReflexFile;
  /** Best first. */
  names: string[];
  episodes: string[];
  /** The ids of its neighbours. */
  claimed?: Set<string>;
}

/**
 * A candidate keeps its id as it grows: it is the one with the same steps, or the same job,
 * or most of the same episodes (a constant having become a slot).
 */
export function identify(desk: Desk, { bucket, file, names, episodes, claimed }: Wanted): CandidateIdentity {
  const { store } = desk;
  const isJob = file.when.scope.cron_job !== undefined;
  const [shape, newest] = [shapeOf(file), JSON.stringify(episodes.slice(-REMEMBERED_EPISODES))];
  const rows = store
    .sql<Row>('SELECT * FROM candidate_ids WHERE bucket = ? ORDER BY rowid')
    .all(bucket)
    .filter(({ id }) => !claimed?.has(id));
  const shares = (row: Row) => {
    const before = JSON.parse(row.episodes) as string[];
    return before.filter((id) => episodes.includes(id)).length * 2 > before.length;
  };
  const known = rows.find((row) => row.shape === shape) ?? rows.find((row) => isJob || shares(row));
  if (known) {
    const name = wasSeen(desk, known.id) ? known.name : unusedName(desk, names, known.id);
    if (known.name !== name || known.shape !== shape || known.episodes !== newest)
      store
        .sql('UPDATE candidate_ids SET name = ?, shape = ?, episodes = ? WHERE id = ?')
        .run(name, shape, newest, known.id);
    return { id: known.id, name };
  }
  const isTaken = (id: string) => store.sql('SELECT 1 FROM candidate_ids WHERE id = ?').get(id) !== undefined;
  const identity = {
    id: freshName(patternDigest(isJob ? [bucket] : [bucket, shape]).slice(0, 10), isTaken, ''),
    name: unusedName(desk, names),
  };
  store
    .sql('INSERT INTO candidate_ids (id, name, bucket, shape, episodes) VALUES (?, ?, ?, ?, ?)')
    .run(identity.id, identity.name, bucket, shape, newest);
  return identity;
}

/** The job that a candidate is, or was, for. */
export function jobOfCandidate({ store }: Desk, id: string): string | undefined {
  return (
    store.sql<string | null>("SELECT bucket ->> 'job' FROM candidate_ids WHERE id = ?").pluck().get(id) ??
    undefined
  );
}

/** Logs the reason once, when a candidate comes to fail its back-test. */
export function noteGate(
  desk: Desk,
  { id, name }: CandidateIdentity,
  { gate, reason }: BacktestFigures,
): void {
  const failed = Number(gate === 'failed');
  if (desk.store.sql('SELECT 1 FROM candidate_ids WHERE id = ? AND failed = ?').get(id, failed)) return;
  desk.store.transaction('desk', () => {
    desk.store.sql('UPDATE candidate_ids SET failed = ? WHERE id = ?').run(failed, id);
    if (failed)
      audit(desk, THE_DESK, {
        action: 'fail_backtest',
        subject: `reflex:${name}`,
        reason: reason.detail,
        detail: { candidate: id },
      });
  });
}
