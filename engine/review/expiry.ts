import { THE_DESK } from '../../shared/actor.ts';
import type { Alert } from '../../shared/alert.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { raiseAlert, replaceAlerts } from '../store/alerts.ts';
import type { Desk } from '../store/desk.ts';
import { close } from './close.ts';
import { guardSettings } from './guard.ts';
import { digest, type Item, waitingItems } from './items.ts';
import { expiryOf } from './proposals.ts';
import { waitingTime } from './waiting-time.ts';

const WARNING_MS = 2 * 3_600_000;

/** Staged changes whose time is up, or will be within `aheadMs`. */
export function overdueItems(desk: Desk, aheadMs = 0): Item[] {
  const { expire, expire_after_hours } = guardSettings.read(desk);
  const limit = new Date(desk.now().getTime() + aheadMs).toISOString();
  return expire
    ? waitingItems(desk).filter((item) => (expiryOf(desk, item, expire_after_hours) ?? '~') <= limit)
    : [];
}

/** One alert for them all, or none. */
function alertOn(desk: Desk, type: string, items: Item[], news: string): Alert[] {
  const [first, second] = items;
  if (!first) return [];
  return [
    {
      id: `${type}:${digest(items.map((item) => [item.id, item.shown_at]))}`,
      alert_type: type,
      subject: second ? 'inbox' : first.subject,
      message: `${second ? plural(items.length, 'staged change') : `A staged change to ${first.subject}`} ${news}`,
      at: desk.now().toISOString(),
      link: second ? links.inbox : links.proposal(first.id),
    },
  ];
}

/** With the guard on, expires what has waited too long. Without it, only says so. */
export function expireOverdue(desk: Desk): void {
  const { on, expire_after_hours } = guardSettings.read(desk);
  const time = plural(expire_after_hours, 'hour');
  // Each look keeps the time counted so far, which a restart of the machine would lose.
  if (waitingItems(desk).some(({ record, shown_at }) => record && shown_at)) waitingTime(desk);
  const overdue = overdueItems(desk);
  if (on) {
    for (const item of overdue) close(desk, THE_DESK, item, 'expire', `Left undecided for ${time}.`);
    for (const alert of alertOn(
      desk,
      'proposal_expired',
      overdue,
      'expired, unapplied. What has expired can be reopened.',
    ))
      raiseAlert(desk, alert);
  }
  const suggestion = `waited over ${time}. The guard would expire what waits that long.`;
  replaceAlerts(desk, 'expiry_suggested', alertOn(desk, 'expiry_suggested', on ? [] : overdue, suggestion));
  const soon = on ? overdueItems(desk, WARNING_MS) : [];
  replaceAlerts(
    desk,
    'proposal_expiring',
    alertOn(desk, 'proposal_expiring', soon, 'will expire within two hours.'),
  );
}
