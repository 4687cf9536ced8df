import type { Episode } from '../../../../shared/episode.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import { calendarSets } from '../../match/dates.ts';
import { fold } from '../../match/tokens.ts';
import { saidIn } from './mentions.ts';

const NEAR_DAYS = 62;
const FULL_DATE = /(?<!\d)(20\d\d)([-/_.]?)(0[1-9]|1[0-2])\2([0-3]\d)(?!\d)/g;
/** A date that outlasts a week of runs, in a request that names no period, is meant to stay. */
const LASTING_DAYS = 7;
const RELATIVE_PERIOD =
  /\b(?:(?:this|last|next|past|current|previous) (?:week|month|quarter|year)|to[- ]date|ytd|(?:week|month|quarter|year)ly)\b/i;
const RELATIVE_DAY = /\b(?:today|yesterday|tomorrow)\b/i;
/** "OPS-41", "#512", a commit or a UUID. */
const IDENTIFIER = /(?<![\w-])(?:[A-Z]{2,}-\d+|#?\d{3,}|(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,})(?![\w-])/g;

function nearDates(text: string, { at, request }: Episode, first: Episode): string[] {
  const lasted = Date.parse(at) - Date.parse(first.at) > LASTING_DAYS * DAY_MS;
  if (lasted && !RELATIVE_PERIOD.test(request)) return [];
  return [...text.matchAll(FULL_DATE)]
    .filter(([, y, , m, d]) => Math.abs(Date.parse(`${y}-${m}-${d}`) - Date.parse(at)) <= NEAR_DAYS * DAY_MS)
    .map(([date]) => date);
}

function periodNames(text: string, { at, request }: Episode): string[] {
  const period = RELATIVE_PERIOD.test(request);
  if (!period && !RELATIVE_DAY.test(request)) return [];
  const calendar = new Set(calendarSets().flat().map(fold));
  const isNearYear = (word: string) => Math.abs(Number(word) - new Date(at).getUTCFullYear()) <= 1;
  return (text.match(/\b[QW]\d\d?\b|\p{L}{4,}|\bMay\b|\d+/gu) ?? []).filter(
    (word) => calendar.has(fold(word)) || (period && (/^[QW]\d/.test(word) || isNearYear(word))),
  );
}

/** In the middle of one conversation, "the ticket" is whichever was being talked about. */
function topics(text: string, episodes: Episode[]): string[] {
  const oneTalk = episodes.every(
    ({ session_id, position }) => position > 0 && session_id === episodes[0]?.session_id,
  );
  return oneTalk && episodes.length > 1 ? (text.match(IDENTIFIER) ?? []) : [];
}

/**
 * The first value that stayed the same only because the runs were close together: "February" for "last month",
 * Monday's date for "this week". As a constant it would be wrong before long, and no check would notice.
 */
export function firstPassingValue(
  steps: ReflexStep[],
  episodes: Episode[],
): { step: number; value: string } | undefined {
  const [first, newest] = [episodes[0], episodes.at(-1)];
  if (!first || !newest) return undefined;
  for (const [step, { args }] of steps.entries()) {
    const texts = Object.values(args).filter((arg) => typeof arg === 'string');
    const text = texts.join(' ').replace(/\{\{[\w.]+\}\}/g, ' ');
    const value = [
      ...nearDates(text, newest, first),
      ...periodNames(text, newest),
      ...topics(text, episodes),
    ].find((each) => !newest.request.includes(each) && saidIn(newest, each).length === 0);
    if (value) return { step, value };
  }
  return undefined;
}
