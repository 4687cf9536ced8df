import type { Alert } from '../../shared/alert.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { replaceAlerts } from '../store/alerts.ts';
import type { Desk } from '../store/desk.ts';
import { digest } from './items.ts';

const TYPE = 'unknown_shapes';
const MOST_NAMED = 4;

function noticeOf(desk: Desk): Alert[] {
  const { store } = desk;
  const shapes = store
    .sql<{ shape: string; count: number }>(
      `SELECT unknown_shape AS shape, count(*) AS count FROM episode_rows WHERE unknown_shape IS NOT NULL
       GROUP BY shape ORDER BY count DESC, shape`,
    )
    .all();
  const staged = store
    .sql<string>(
      `SELECT fault ->> 'detail' FROM proposals WHERE state IN ('pending', 'stale') AND fault ->> 'code' = 'unknown_action'`,
    )
    .pluck()
    .all();
  if (shapes.length + staged.length === 0) return [];
  const episodes = shapes.reduce((sum, { count }) => sum + count, 0);
  const named = shapes.slice(0, MOST_NAMED).map(({ shape }) => shape);
  const ids = store
    .sql<string>('SELECT id FROM episode_rows WHERE unknown_shape IS NOT NULL ORDER BY +at DESC')
    .pluck()
    .all();
  const what = [
    episodes > 0 &&
      `${plural(episodes, 'episode')} (${named.join(', ')}${shapes.length > MOST_NAMED ? ', and more' : ''})`,
    staged.length > 0 && plural(staged.length, 'staged write'),
  ].filter(Boolean);
  return [
    {
      // Once dismissed, it comes back for a new shape, and not for more of the same.
      id: `${TYPE}:${digest([shapes.map(({ shape }) => shape).sort(), [...new Set(staged)].sort()])}`,
      alert_type: TYPE,
      subject: 'Hermes',
      message: `Hermes recorded ${what.join(' and ')} in a form that the desk does not know. The desk does not judge or mine what it cannot read; a newer Reflex Desk may read it.`,
      at: desk.now().toISOString(),
      link: episodes > 0 ? links.episodes({ ids }) : links.inbox,
    },
  ];
}

/** One alert counts the row kinds, wrappers and staged actions that a later Hermes has brought. */
export function countUnknownShapes(desk: Desk): void {
  replaceAlerts(desk, TYPE, noticeOf(desk));
}
