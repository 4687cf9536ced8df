import type { Alert } from '../../shared/alert.ts';
import type { Desk } from './desk.ts';

/** The raiser derives `id` from the event, so raising it again changes nothing and a dismissal lasts. */
export function raiseAlert(desk: Desk, alert: Alert): void {
  const same = desk.store.sql('SELECT 1 FROM alerts WHERE id = ? AND message = ? AND link IS ?');
  if (same.get(alert.id, alert.message, alert.link)) return;
  desk.store
    .sql(
      `INSERT INTO alerts (id, alert_type, subject, message, at, link)
       VALUES (@id, @alert_type, @subject, @message, @at, @link)
       ON CONFLICT (id) DO UPDATE SET message = excluded.message, link = excluded.link`,
    )
    .run(alert);
}

/** For a monitor that works out all its alerts at once: those of its type that no longer hold are withdrawn. */
export function replaceAlerts(desk: Desk, type: string, alerts: Alert[]): void {
  desk.store.transaction('desk', () => {
    desk.store
      .sql(
        'DELETE FROM alerts WHERE alert_type = ? AND NOT dismissed AND id NOT IN (SELECT value FROM json_each(?))',
      )
      .run(type, JSON.stringify(alerts.map((alert) => alert.id)));
    for (const alert of alerts) raiseAlert(desk, alert);
  });
}

export function openAlerts(desk: Desk): Alert[] {
  return desk.store
    .sql<Alert>(
      'SELECT id, alert_type, subject, message, at, link FROM alerts WHERE NOT dismissed ORDER BY at DESC',
    )
    .all();
}

export function dismissAlert(desk: Desk, id: string): void {
  desk.store.sql('UPDATE alerts SET dismissed = 1 WHERE id = ?').run(id);
}
