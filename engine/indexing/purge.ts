import { messageOf } from '../../shared/reason.ts';
import { maskHistoryAgain } from '../episodes/masking.ts';
import { maskLikeEpisode, QUOTING_A_DECISION } from '../routing/masking.ts';
import { renewBackups } from '../store/backups.ts';
import { isDamage } from '../store/damage.ts';
import type { Desk } from '../store/desk.ts';
import { PARTS } from '../store/migrate.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { maskRow, readRows } from '../store/quoting.ts';
import { KnownSecrets } from '../text/known-secrets.ts';
import { findSecrets } from '../text/secrets.ts';
import { dropUnusedSnapshots } from '../versions/erasure.ts';
import { blobText } from '../versions/snapshots.ts';

/** The columns of desk.db that quote requests, steps or output. A `*` marks JSON. */
const QUOTING = {
  ...QUOTING_A_DECISION,
  wrong_cases: 'request steps* reason',
  verdicts: 'reason',
  alerts: 'message',
  reflexes: 'state_reason',
  proposals: 'summary evidence* reason waiver',
  gate_results: 'result*',
  jobs: 'job*',
  evaluations: 'evaluation*',
};
const ROWS_AT_ONCE = 500;

function maskTable(desk: Desk, table: string, columns: string, ofDecision: Map<number, KnownSecrets>): void {
  const maskBatch = (after: number): number | undefined => {
    const rows = readRows(desk, table, columns, `rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`, after);
    for (const row of rows) {
      // A run has its decision's number, and repeats what its request said.
      const known = (table.endsWith('runs') && ofDecision.get(row.rowid)) || new KnownSecrets();
      known
        .learn(row.values[row.columns.findIndex(({ name }) => name === 'request')], true)
        .learn(row.values);
      if (table === 'decisions' && !known.isEmpty) ofDecision.set(row.rowid, known);
      maskRow(desk, row, known);
    }
    return rows.at(-1)?.rowid;
  };
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    after = desk.store.transaction('desk', () => maskBatch(from));
  }
}

/** Drafts of reflexes that were mined with a secret in them, and that nothing names any more. */
function dropDrafts(desk: Desk): void {
  const drafts = desk.store
    .sql<{ snapshot: string; blob: string }>(
      `SELECT s.hash AS snapshot, b.hash AS blob FROM snapshots s JOIN blobs b ON b.hash = manifest ->> '$[0][1].blob'
       WHERE json_array_length(manifest) = 1 AND manifest ->> '$[0][0]' LIKE '%.yaml' AND length(deflated) > 0
         AND s.hash NOT IN (SELECT snapshot FROM versions WHERE snapshot IS NOT NULL)`,
    )
    .all()
    .filter(({ blob }) => findSecrets(blobText(desk, blob)).length > 0);
  dropUnusedSnapshots(
    desk,
    drafts.map(({ snapshot }) => snapshot),
  );
}

/** Writes each file anew, so that no free space holds old bytes. False if another process's read kept a log from being emptied. */
function rewriteFiles({ store: { db } }: Desk): boolean {
  // The copy that VACUUM makes is as large as the history.
  db.pragma('temp_store = FILE');
  try {
    return Object.values(PARTS).every(({ schema }) => {
      db.exec(`VACUUM ${schema}`);
      return db.pragma(`${schema}.wal_checkpoint(TRUNCATE)`, { simple: true }) === 0;
    });
  } finally {
    db.pragma('temp_store = MEMORY');
  }
}

const RETRY_MS = 3_600_000;
const attempts = new WeakMap<Desk, { at: number; result: PassResult }>();

async function purge(desk: Desk, pass: Pass): Promise<PassResult> {
  const ofDecision = new Map<number, KnownSecrets>();
  for (const [table, columns] of Object.entries(QUOTING)) maskTable(desk, table, columns, ofDecision);
  dropDrafts(desk);
  maskHistoryAgain(desk, pass);
  desk.store.transaction('desk', () => {
    const decided = desk.store.sql<number>('SELECT seq FROM decisions WHERE episode_id IS NOT NULL').pluck();
    for (const seq of decided.all()) maskLikeEpisode(desk, seq);
  });
  if (!rewriteFiles(desk))
    return {
      problems: [
        { file: desk.dir, message: 'Old secrets may remain in a log that another Reflex Desk is reading.' },
      ],
    };
  const problems = await renewBackups(desk);
  if (problems.length === 0) desk.store.sql('DELETE FROM purge_due').run();
  return {
    problems: problems.map(({ file, message }) => ({
      file,
      message: `The old backups, which may hold secrets, stay for now. ${message}`,
    })),
  };
}

/**
 * Once after an upgrade: masks what an earlier release stored, and replaces the backups. It does not yield, so that no later
 * stage copies a secret into the index. If it fails, say on a full disk, it is tried again in an hour or at the next start.
 */
export async function purgeSecrets(desk: Desk, pass: Pass): Promise<PassResult> {
  if (!desk.store.sql('SELECT 1 FROM purge_due').get()) return {};
  const [last, at] = [attempts.get(desk), performance.now()];
  if (last && at - last.at < RETRY_MS) return last.result;
  const result = await purge(desk, pass).catch((error: unknown): PassResult => {
    if (isDamage(error)) throw error;
    return {
      problems: [{ file: desk.dir, message: `Old secrets could not all be purged: ${messageOf(error)}` }],
    };
  });
  attempts.set(desk, { at, result });
  return result;
}
