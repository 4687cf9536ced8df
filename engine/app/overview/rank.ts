import { LineKind, type Overview, type OverviewLine, TROUBLE } from '../../../shared/overview.ts';
import type { Severity, Line } from './line.ts';
import type { Memory, Visit } from './memory.ts';

/** Looking again within this time is the same visit, so the list does not shift under the operator. */
const SAME_VISIT_MS = 30 * 60_000;
const WORSE_BY = 1.5;

function isWorse({ size, parts }: Severity, before: Severity): boolean {
  const known = new Set(before.parts);
  return (size > 0 && size >= WORSE_BY * before.size) || parts.some((part) => !known.has(part));
}

export function lastVisit({ latest, previous }: Memory, now: Date): Visit | null {
  return latest && now.getTime() - Date.parse(latest.at) > SAME_VISIT_MS ? latest : previous;
}

function snoozedUntil(line: Line, { snoozes }: Memory, now: Date): string | null {
  const snooze = snoozes[line.id];
  return snooze && snooze.until > now.toISOString() && !isWorse(line, snooze) ? snooze.until : null;
}

function changeOf(line: Line, memory: Memory, now: Date): OverviewLine['change'] {
  const [visit, snooze] = [lastVisit(memory, now), memory.snoozes[line.id]];
  const before = visit?.seen[line.id];
  if ([before, snooze].some((extent) => extent && isWorse(line, extent)))
    return line.kind === 'incident' || line.kind === 'failing' ? 'worse' : 'new';
  return visit && !before ? 'new' : null;
}

const harm = ({ kind }: Line): number => LineKind.options.indexOf(kind);

/** What has changed, then the rest; each by harm, then by what is at stake. What cannot be read casts doubt on all, and leads. */
export function rank(
  all: Line[],
  memory: Memory,
  now: Date,
  read: boolean,
): Pick<Overview, 'state' | 'lines' | 'snoozed'> {
  const ranked = all
    .toSorted(
      (a, b) =>
        harm(a) - harm(b) ||
        b.stake - a.stake ||
        (a.at ?? '').localeCompare(b.at ?? '') ||
        (a.id < b.id ? -1 : 1),
    )
    .map((line) => ({
      ...line,
      change: changeOf(line, memory, now),
      snoozed_until: snoozedUntil(line, memory, now),
    }));
  const place = ({ kind, change }: OverviewLine): number => (kind === 'unreadable' ? 0 : change ? 1 : 2);
  const lines = ranked.filter((line) => !line.snoozed_until).sort((a, b) => place(a) - place(b));
  const snoozed = ranked.filter((line) => line.snoozed_until);
  const troubled = (some: Line[]): boolean => some.some(({ kind }) => TROUBLE.includes(kind));
  if (!read) return { state: 'reading', lines, snoozed };
  return { state: troubled(lines) ? 'trouble' : troubled(snoozed) ? 'snoozed' : 'well', lines, snoozed };
}

/** A snoozed line is not seen, so it is news when it comes back. The snooze of one that is over is dropped. */
export function afterVisit(memory: Memory, all: Line[], now: Date): Memory {
  const hidden = new Set(all.filter((line) => snoozedUntil(line, memory, now)).map(({ id }) => id));
  const seen = all
    .filter(({ id }) => !hidden.has(id))
    .map(({ id, size, parts }) => [id, { size, parts }] as const);
  return {
    latest: { at: now.toISOString(), seen: Object.fromEntries(seen) },
    previous: lastVisit(memory, now),
    snoozes: Object.fromEntries(Object.entries(memory.snoozes).filter(([id]) => hidden.has(id))),
  };
}
