import { z } from 'zod';
import { SendFailure } from '../../../shared/contract/messages.ts';
import { links } from '../../../shared/links.ts';
import { Time } from '../../../shared/time.ts';
import { replaceAlerts } from '../../store/alerts.ts';
import type { Desk } from '../../store/desk.ts';
import { defineSettings } from '../../store/settings.ts';
import { Ledger } from './due.ts';

export const messageSettings = defineSettings(
  'messages',
  z.object({ on: z.boolean().default(false), target: z.string().nullable().default(null) }),
);

const KEY = 'messages_sent';
const ALERT = 'message_not_sent';

/** It is in desk.db, which outlasts the index, and holds no text from history. */
const Outbox = z.object({
  ledger: Ledger.nullable().default(null),
  last_sent_at: Time.nullable().default(null),
  failure: SendFailure.extend({ first_at: Time }).nullable().default(null),
  /** The Hermes that was found at switching on. A gateway's PATH, or the Dock's, may not lead to it. */
  hermes: z.string().nullable().default(null),
});
export type Outbox = z.infer<typeof Outbox>;

export function readOutbox({ store }: Desk): Outbox {
  const stored = store.sql<string>('SELECT value FROM settings WHERE key = ?').pluck().get(KEY);
  return Outbox.parse(JSON.parse(stored ?? '{}'));
}

/** One alert stands for as long as a message cannot be sent. */
export function changeOutbox(desk: Desk, change: Partial<Outbox>): void {
  desk.store.transaction('desk', () => {
    const next = { ...readOutbox(desk), ...change };
    desk.store.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(KEY, JSON.stringify(next));
    const alerts = (next.failure ? [next.failure] : []).map(({ first_at, error }) => ({
      id: `${ALERT}:${first_at}`,
      alert_type: ALERT,
      subject: 'Messages',
      message: `A message about an incident could not be sent, and will be tried again: ${error}`,
      at: first_at,
      link: links.settings('messages'),
    }));
    replaceAlerts(desk, ALERT, alerts);
  });
}
