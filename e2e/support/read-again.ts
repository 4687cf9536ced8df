import type { Desk } from '../../engine/store/desk.ts';

/** Runs a migration that queues sessions to be read again, on the queue as it was then: a later one drops `put_off`. */
export function queueByMigration({ store: { db } }: Desk, sql: string): void {
  db.exec('ALTER TABLE history.unread_sessions ADD COLUMN put_off INTEGER');
  db.exec(sql);
  db.exec('ALTER TABLE history.unread_sessions DROP COLUMN put_off');
}
