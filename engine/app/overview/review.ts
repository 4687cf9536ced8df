import { links } from '../../../shared/links.ts';
import { plural } from '../../../shared/words.ts';
import type { Facts } from './facts.ts';
import { type Line, line, open, someOf } from './line.ts';
import { EXPIRY_ALERTS } from './trouble.ts';

/** A job that is gone cannot fail, and all is not well for that. */
export function lossLines({ losses }: Facts): Line[] {
  return losses.map(({ id, subject, created_at }) =>
    line({
      id: `loss:${id}`,
      kind: 'alert',
      title: `${subject} went missing, and will not run.`,
      evidence: 'Restore from the last version, or confirm the removal.',
      at: created_at,
      action: open('Review', links.proposal(id)),
      parts: [id],
    }),
  );
}

/** One line for all that waits, unless other lines lead to all of it. */
export function reviewLines({ changes, alerts }: Facts, others: Line[]): Line[] {
  const offered = new Set(others.map(({ action }) => action.does === 'open' && action.link));
  const waiting = changes.filter(({ id }) => !offered.has(links.proposal(id)));
  const [newest, another] = waiting;
  if (!newest) return [];
  const live = waiting.filter(({ form }) => form === 'unreviewed').length;
  const expiry = alerts.filter(({ alert_type }) => EXPIRY_ALERTS.includes(alert_type));
  const other = waiting.length < changes.length ? 'other ' : '';
  const count = plural(waiting.length, `${other}change waits`, `${other}changes wait`);
  return [
    line({
      id: 'review',
      kind: 'review',
      title: `${count} for your review${live > 0 ? `; ${another ? live : 'it'} went live unreviewed` : ''}.`,
      evidence: [
        ...expiry.map(({ message }) => message),
        another ? someOf(waiting.map(({ subject }) => subject)) : `${newest.subject}: ${newest.summary}`,
      ].join(' '),
      at: newest.created_at,
      action: open('Review', another ? links.inboxOf('all') : links.proposal(newest.id)),
      parts: [...waiting, ...expiry].map(({ id }) => id),
    }),
  ];
}
