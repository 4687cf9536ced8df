import { links } from '../../../shared/links.ts';
import { plural } from '../../../shared/words.ts';
import type { Facts } from './facts.ts';
import { type Line, line, open, someOf } from './line.ts';
import { EXPIRY_ALERTS } from './trouble.ts';

/** One line for all that waits, unless other lines lead to all of it. */
export function reviewLines({ changes, alerts }: Facts, others: Line[]): Line[] {
  const offered = new Set(others.map(({ action }) => action.does === 'open' && action.link));
  const waiting = changes.filter(({ id }) => !offered.has(links.proposal(id)));
  const [newest, another] = waiting;
  if (!newest) return [];
  const live = waiting.filter(({ form }) => form === 'unreviewed').length;
  const expiry = alerts.filter(({ alert_type }) => EXPIRY_ALERTS.includes(alert_type));
  const count = plural(waiting.length, ...(waiting.length < changes.length ? ['other change waits', 'other changes wait'] as const : ['change waits', 'changes wait'] as const));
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

const aboutTokens = (tokens: number): string => `about ${plural(Number(tokens.toPrecision(2)), 'token')} a month`;

const OWN_LINES = 2;

/** The candidates that would save most have a line each, and the others share one. */
export function reflexLines({ candidates, suggestions }: Facts): Line[] {
  const best = candidates
    .flatMap(({ id, tokens_saved_per_month: tokens }) => {
      const plan = suggestions.find(({ act }) => act.does === 'open' && act.proposal === id);
      return plan ? { id, plan, tokens } : [];
    })
    .slice(0, OWN_LINES);
  const rest = candidates.filter(({ id }) => !best.some((each) => each.id === id));
  const tokens = rest.reduce((sum, each) => sum + each.tokens_saved_per_month, 0);
  const more = best.length > 0 ? 'more ' : '';
  const lines = best.map(({ id, plan, tokens: stake }) =>
    line({
      id: `reflex:${id}`,
      kind: 'saving',
      title: plan.message,
      source: { label: 'Its episodes', link: links.episodes({ ids: plan.episodes }) },
      action: open(plan.action, links.proposal(id)),
      stake,
      size: stake,
    }),
  );
  if (rest.length === 0) return lines;
  return [
    ...lines,
    line({
      id: 'reflexes',
      kind: 'saving',
      title: `${plural(rest.length, `${more}reflex waits`, `${more}reflexes wait`)} for your review${tokens > 0 ? `, and would save ${aboutTokens(tokens)}` : ''}.`,
      evidence: someOf(rest.map(({ name }) => name)),
      action: open('Review', links.inboxOf('reflex')),
      stake: Math.min(tokens, ...best.map((each) => each.tokens - 1)),
      parts: rest.map(({ id }) => id),
    }),
  ];
}
