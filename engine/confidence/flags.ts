import type { UseFigures, Flag } from '../../shared/record.ts';
import { DAY_MS, type Time } from '../../shared/time.ts';
import { percent, plural } from '../../shared/words.ts';
import { confidenceFrom } from './posterior.ts';

/** Hermes's curator calls a skill stale after as many idle days. */
const STALE_DAYS = 30;
const HEAVY_TEXT_TOKENS = 5000;
const BYTES_PER_TOKEN = 4;
/** Times the tokens of the home's typical skill. */
const HEAVY_USE_RATIO = 3;

export interface FlagFacts {
  /** Over all history. */
  figures: UseFigures;
  /** From transcripts or Hermes's own counter, which also sees preloads. */
  last_used_at: Time | null;
  /** The median time between uses. */
  usual_gap_ms: number;
  skill_bytes: number;
  frontmatter: Record<string, unknown>;
  typical_tokens: number;
}

function idleFlag({ last_used_at, usual_gap_ms }: FlagFacts, now: Date): Flag | null {
  if (!last_used_at) return { code: 'never_used', detail: 'No episode has used it.' };
  const idle = now.getTime() - Date.parse(last_used_at);
  // A monthly job is not stale on its thirty-first day.
  if (idle < Math.max(STALE_DAYS * DAY_MS, 2 * usual_gap_ms)) return null;
  return { code: 'stale', detail: `Last used ${plural(Math.floor(idle / DAY_MS), 'day')} ago.` };
}

function heavyFlag({ figures, skill_bytes, typical_tokens }: FlagFacts): Flag | null {
  const text = Math.round(skill_bytes / BYTES_PER_TOKEN);
  if (text >= HEAVY_TEXT_TOKENS) {
    return {
      code: 'heavy',
      detail: `Its SKILL.md adds about ${plural(text, 'token')} each time it is loaded.`,
    };
  }
  const tokens = Math.round(figures.avg_tokens ?? 0);
  if (figures.use_count < 3 || typical_tokens === 0 || tokens < HEAVY_USE_RATIO * typical_tokens) return null;
  const times = Math.round(tokens / typical_tokens);
  return {
    code: 'heavy',
    detail: `A use takes about ${plural(tokens, 'token')}, ${times} times the typical skill's.`,
  };
}

function shareIn(value: unknown): number | null {
  const found = /^\D{0,3}(\d+(?:\.\d+)?)\s*(%|\/\s*(\d+))?/.exec(
    typeof value === 'number' || typeof value === 'string' ? `${value}` : '',
  );
  if (!found) return null;
  const number = Number(found[1]);
  const share = number / (found[3] ? Number(found[3]) : found[2] || number > 1 ? 100 : 1);
  return share <= 1 ? share : null;
}

/** The success rate that frontmatter claims, as 0.95, 95, "95%" or "19/20", at the top or under `metadata`. */
export function claimedRate(frontmatter: object, depth = 0): number | null {
  for (const [key, value] of Object.entries(frontmatter) as [string, unknown][]) {
    const nested =
      typeof value === 'object' && value !== null && depth < 4 ? claimedRate(value, depth + 1) : null;
    const claim = /^(?:success|pass).?rate$|^reliability$|^confidence(?:.?score)?$/i.test(key)
      ? shareIn(value)
      : null;
    if ((claim ?? nested) !== null) return claim ?? nested;
  }
  return null;
}

function claimFlag({ frontmatter, figures }: FlagFacts): Flag | null {
  const claimed = claimedRate(frontmatter);
  if (claimed === null) return null;
  const { success_count: successes, failure_count: failures } = figures;
  const record = confidenceFrom({ successes, failures });
  if (record && (failures === 0 || claimed <= record.high)) return null;
  const found = record
    ? `it succeeded in ${successes} of ${plural(successes + failures, 'judged use')}`
    : 'no use has been judged';
  return { code: 'overclaimed', detail: `Its frontmatter claims ${percent(claimed)} success, but ${found}.` };
}

export function flagsOf(facts: FlagFacts, now: Date): Flag[] {
  return [claimFlag(facts), heavyFlag(facts), idleFlag(facts, now)].filter((flag) => flag !== null);
}
