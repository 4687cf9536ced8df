import type { Time } from '../../shared/time.ts';
import { lastUses } from '../hermes/authors.ts';
import type { Desk } from '../store/desk.ts';
import { summariesOf } from './summaries.ts';
import { timeOf } from './use.ts';

/** Gives a skill's last use in all history, by an episode or by Hermes's own counter, which may know it by its folder. */
export function lastUseFinder(desk: Desk): (name: string, folder?: string) => Time | null {
  const [summaries, counted] = [summariesOf(desk, 'skill'), lastUses(desk.home.path)];
  return (name, folder = name) => {
    const judged = Date.parse(summaries.get(name)?.figures.last_used_at ?? '') || 0;
    const last = Math.max(judged, counted.get(name) ?? counted.get(folder) ?? 0);
    return last > 0 ? timeOf(last) : null;
  };
}
