import { createHash } from 'node:crypto';
import { type Actor, actorLabel } from '../../shared/actor.ts';
import type { Desk } from './desk.ts';

export interface AuditEvent {
  /** A verb, such as `approve` or `rollback`. */
  action: string;
  subject: string;
  reason: string;
  /** Which bytes, which proposal, which skill. */
  detail?: Record<string, unknown>;
}

/** Appends to the hash-chained log. Call it inside the transaction that makes the change. */
export function audit(desk: Desk, actor: Actor, event: AuditEvent): void {
  const { store } = desk;
  store.transaction('desk', () => {
    const last = store.sql<{ hash: string }>('SELECT hash FROM audit ORDER BY seq DESC LIMIT 1').get();
    const { action, subject, reason, detail = {} } = event;
    const fields = [
      desk.now().toISOString(),
      actorLabel(actor),
      action,
      subject,
      reason,
      JSON.stringify(detail),
    ];
    const hash = createHash('sha256')
      .update(JSON.stringify([last?.hash ?? '', ...fields]))
      .digest('hex');
    store
      .sql(
        'INSERT INTO audit (at, actor, action, subject, reason, detail, hash) VALUES (?, ?, ?, ?, ?, ?, ?)',
      )
      .run(...fields, hash);
  });
}
