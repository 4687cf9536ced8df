import type { z } from 'zod';
import type { Actor } from '../../shared/actor.ts';
import { audit } from './audit.ts';
import type { Desk } from './desk.ts';

export interface Settings<T> {
  /** Callers share what it gives, so none may alter it. */
  read(desk: Desk): Readonly<T>;
  /** Merges a change in, and records it in the audit log. */
  change(desk: Desk, actor: Actor, change: Partial<T>): T;
}

/** One feature's settings for a home. Every field of `schema` has a default, so settings stored earlier still open. */
export function defineSettings<T extends object>(key: string, schema: z.ZodType<T>): Settings<T> {
  const parsed = (json: string): T => schema.parse(JSON.parse(json));
  const read = (desk: Desk): T =>
    parsed(desk.store.sql<string>('SELECT value FROM settings WHERE key = ?').pluck().get(key) ?? '{}');
  const change = (desk: Desk, actor: Actor, changed: Partial<T>): T =>
    desk.store.transaction('desk', () => {
      const next = schema.parse({ ...read(desk), ...changed });
      desk.store.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(key, JSON.stringify(next));
      const reason = Object.entries(changed).map(
        ([field, value]) => `${field} set to ${JSON.stringify(value)}`,
      );
      audit(desk, actor, {
        action: 'change_setting',
        subject: key,
        reason: reason.join(', '),
        detail: changed,
      });
      return next;
    });
  return { read, change };
}
