import type { PromptInput, Step, ToolResult } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import { isSecretField, MASK, maskSecrets } from '../text/secrets.ts';

/** How many characters of each text the desk keeps. Hermes's own database has the rest. */
export const TEXT_LIMITS = { request: 16_000, reply: 8000, said: 1000, args: 16_000, result: 4000 };
/** A reflex learns a job's checks only from outputs that are whole, and may pass one on as its reply. */
export const CRON_LIMITS = { ...TEXT_LIMITS, reply: 16_000, result: 16_000 };

/** Masking looks this far past a cut, so that a secret which straddles it is still recognised. */
const MARGIN = 400;
const SHORTEST = 300;
const DEEPEST = 12;
const MOST_ITEMS = 200;
const KEY_END = /^[\s\S]*?-----END [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----/;

function tailOf(text: string, length: number): string {
  const window = text.slice(-length - MARGIN);
  // A private key is longer than the margin, so its opening line may be gone.
  const masked = maskSecrets(window);
  return (masked.includes('PRIVATE KEY') ? masked.replace(KEY_END, MASK) : masked).slice(-length);
}

/** Masks secrets and, past `limit`, drops the middle: commands say how they ended at the end. */
export function keptText(text: string, limit: number): string {
  if (text.length <= limit + 2 * MARGIN) return maskSecrets(text);
  const half = Math.floor(limit / 2);
  const head = maskSecrets(text.slice(0, half + MARGIN)).slice(0, half);
  return `${head}\n[… ${text.length - 2 * half} characters not kept …]\n${tailOf(text, half)}`;
}

/** Masks and cuts every text in one JSON value, within one allowance for them all. */
class Keeper {
  exact = true;
  #left: number;

  constructor(limit: number) {
    this.#left = limit;
  }

  text(text: string): string {
    const kept = keptText(text, Math.max(this.#left, SHORTEST));
    this.#left -= kept.length + 4;
    if (kept !== text) this.exact = false;
    return kept;
  }

  /** The record itself where nothing in it changes, which is most of the time. */
  record(record: Record<string, unknown>, depth = 0): Record<string, unknown> {
    const names = Object.keys(record);
    let same = names.length <= MOST_ITEMS;
    if (!same) this.exact = false;
    const entries: [string, unknown][] = [];
    for (const name of names) {
      if (entries.length === MOST_ITEMS) break;
      const value = record[name];
      const entry: [string, unknown] = [this.text(name), this.#value(name, value, depth)];
      same &&= entry[0] === name && entry[1] === value;
      entries.push(entry);
    }
    return same ? record : Object.fromEntries(entries);
  }

  #value(name: string, value: unknown, depth: number): unknown {
    if (typeof value === 'string') return isSecretField(name, value) ? this.#instead(MASK) : this.text(value);
    if (typeof value !== 'object' || value === null) {
      this.#left -= 4;
      return value;
    }
    if (depth > DEEPEST || (depth > 0 && this.#left <= 0)) return this.#instead(null);
    if (!Array.isArray(value)) return this.record(value as Record<string, unknown>, depth + 1);
    const items: unknown[] = [];
    for (const item of value) {
      if (this.#left <= 0) return this.#instead(items);
      items.push(this.#value(name, item, depth + 1));
    }
    return items;
  }

  #instead<T>(value: T): T {
    this.exact = false;
    return value;
  }
}

function keptResult({ fields, text, exact }: ToolResult, limit: number): ToolResult {
  const keeper = new Keeper(limit);
  if (!fields) return { fields, text: keeper.text(text), exact: exact && keeper.exact };
  const kept = keeper.record(fields);
  // What follows the fields is Hermes's hints, and no part of what the tool gave.
  const whole = exact && keeper.exact;
  return { fields: kept, text: keeper.text(text), exact: whole };
}

export function keptInput({ name, output, failed, exact }: PromptInput): PromptInput {
  const kept = keptText(output, CRON_LIMITS.result);
  return {
    name: maskSecrets(name.slice(0, SHORTEST)),
    output: kept,
    failed,
    exact: exact && kept === output,
  };
}

/** A loaded skill's text is kept once, with the skill, and not in every episode. */
function withoutSkillText({ tool, result }: Step): ToolResult | null {
  if (!isKind({ tool }, 'view_skill') || result?.fields?.success !== true || 'file' in result.fields)
    return result;
  const { name, path = null, skill_dir = null } = result.fields;
  return { ...result, fields: { success: true, name, path, skill_dir } };
}

export function keptStep(step: Step, timed: boolean, limits = TEXT_LIMITS): Step {
  const keeper = new Keeper(limits.args);
  const args = keeper.record(step.args);
  const result = withoutSkillText(step);
  return {
    call_id: step.call_id,
    tool: maskSecrets(step.tool.slice(0, SHORTEST)),
    args,
    exact: step.exact && keeper.exact,
    round: step.round,
    said: keptText(step.said, limits.said),
    result: result && keptResult(result, limits.result),
    duration_ms: timed ? step.duration_ms : null,
  };
}
