import { createHash } from 'node:crypto';
import { type Actor, actorLabel, THE_DESK } from '../../shared/actor.ts';
import type { AuditCheck, AuditEntry } from '../../shared/audit.ts';
import { plural } from '../../shared/words.ts';
import { maskSecrets } from '../text/secrets.ts';
import type { Desk } from './desk.ts';

export interface AuditEvent {
  /** A verb, such as `approve` or `rollback`. */
  action: string;
  subject: string;
  reason: string;
  /** Which bytes (`before`, `after`), which `proposal`, which `skill`. */
  detail?: Record<string, unknown>;
}

export type AuditRow = Omit<AuditEntry, 'detail'> & { detail: string };
type Head = Pick<AuditRow, 'seq' | 'hash'>;

const START: Head = { seq: 0, hash: '' };

function chained(
  previous: string,
  { at, actor, action, subject, reason, detail }: Omit<AuditRow, 'hash'>,
): string {
  return createHash('sha256')
    .update(JSON.stringify([previous, at, actor, action, subject, reason, detail]))
    .digest('hex');
}

function headOf(desk: Desk): Head {
  return desk.store.sql<Head>('SELECT seq, hash FROM audit_head').get() ?? START;
}

/** SQLite stores UTF-8, in which half a surrogate pair would come back as other text than was hashed. */
const storable = (text: string): string => text.toWellFormed();

/** Appends to the hash-chained log. Call it inside the transaction that makes the change. */
export function audit(desk: Desk, actor: Actor, event: AuditEvent): void {
  const { store } = desk;
  store.transaction('desk', () => {
    // From the head, not the last row, so that a cut-off log stays visibly broken.
    const head = headOf(desk);
    const last = store.sql<{ seq: number | null }>('SELECT max(seq) AS seq FROM audit').get()?.seq ?? 0;
    const row = {
      seq: Math.max(head.seq, last) + 1,
      at: desk.now().toISOString(),
      actor: storable(actorLabel(actor)),
      action: event.action,
      subject: storable(event.subject),
      reason: storable(maskSecrets(event.reason)),
      detail: JSON.stringify(event.detail ?? {}),
    };
    const hash = chained(head.hash, row);
    store
      .sql(
        `INSERT INTO audit (seq, at, actor, action, subject, reason, detail, hash)
         VALUES (@seq, @at, @actor, @action, @subject, @reason, @detail, @hash)`,
      )
      .run({ ...row, hash });
    store.sql('INSERT OR REPLACE INTO audit_head VALUES (1, ?, ?)').run(row.seq, hash);
  });
}

/** Appends what migrations have left in the queue. */
export function auditMigrations(desk: Desk): void {
  const queued = desk.store.sql<AuditEvent & { detail: string }>('SELECT * FROM audit_queue ORDER BY rowid');
  if (!queued.get()) return;
  desk.store.transaction('desk', () => {
    for (const event of queued.all())
      audit(desk, THE_DESK, { ...event, detail: JSON.parse(event.detail) as AuditEvent['detail'] });
    desk.store.sql('DELETE FROM audit_queue').run();
  });
}

function walk(desk: Desk): { sound: Head; fault: string | null } {
  let sound = START;
  for (const row of desk.store.sql<AuditRow>('SELECT * FROM audit ORDER BY seq').iterate()) {
    if (row.seq !== sound.seq + 1) return { sound, fault: 'is missing' };
    if (row.hash !== chained(sound.hash, row)) return { sound, fault: 'was altered' };
    sound = row;
  }
  return {
    sound,
    fault: headOf(desk).hash === sound.hash ? null : 'is missing, or the end of the log was rewritten',
  };
}

export function verifyAudit(desk: Desk): AuditCheck {
  const { sound, fault } = desk.store.db.transaction(() => walk(desk))();
  const broken_at = fault === null ? null : sound.seq + 1;
  const message =
    fault === null
      ? `The chain is whole: ${plural(sound.seq, 'entry', 'entries')}.`
      : `The audit log is broken: entry ${broken_at} ${fault}. The entries before it are intact.`;
  return { ok: fault === null, entries: sound.seq, head: sound.hash || null, broken_at, message };
}
