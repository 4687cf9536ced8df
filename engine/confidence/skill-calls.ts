import { groupBy } from '../../shared/group-by.ts';
import type { Episode } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import type { Desk } from '../store/desk.ts';

export interface SkillCallCounts {
  view_count: number;
  manage_count: number;
}

export function recordSkillCalls(desk: Desk, episode: Episode): void {
  const calls = episode.steps.filter(
    (step) => isKind(step, 'view_skill', 'manage_skill') && typeof step.args.name === 'string',
  );
  // Hermes takes "category/folder" as well as a name.
  for (const [name, steps] of groupBy(calls, ({ args }) => String(args.name).split('/').at(-1))) {
    const manages = steps.filter((step) => isKind(step, 'manage_skill'));
    const edits = manages.filter(({ result }) => result?.fields?.success === true && !result.fields.staged);
    desk.store
      .sql('INSERT INTO skill_calls VALUES (?, ?, ?, ?, ?, ?)')
      .run(
        episode.id,
        name,
        Date.parse(episode.at),
        steps.length - manages.length,
        manages.length,
        edits.length,
      );
  }
}

/** By the name that the agent typed, which may be the skill's folder. */
export function skillCallsSince(desk: Desk, since: number, name?: string[]): Map<string, SkillCallCounts> {
  const rows = desk.store
    .sql<SkillCallCounts & { name: string }>(
      `SELECT name, sum(views) AS view_count, sum(manages) AS manage_count FROM skill_calls
       WHERE at >= ? ${name ? 'AND name IN (SELECT value FROM json_each(?))' : ''} GROUP BY name`,
    )
    .all(since, ...(name ? [JSON.stringify(name)] : []));
  return new Map(rows.map(({ name: typed, ...calls }) => [typed, calls]));
}

/** When the agent changed a skill, oldest first. */
export function editTimes(desk: Desk, names: string[]): number[] {
  return desk.store
    .sql(
      'SELECT at FROM skill_calls WHERE name IN (SELECT value FROM json_each(?)) AND edits > 0 ORDER BY at',
    )
    .pluck()
    .all(JSON.stringify(names)) as number[];
}
