import { commandOf } from '../hermes/tools.ts';
import type { ReflexState } from './file.ts';
import { MODEL, SILENT } from './branches.ts';
import type { Checks, CountedShape, Range, ValueCheck } from './checks.ts';
import { DEFAULT_MAX_WORDS, type Slot } from './slots.ts';
import type { Effect, ToolCall } from './steps.ts';
import { placeholdersIn } from './template.ts';

/** A call in one line, for a sentence or a table: the command itself, or the tool with its arguments. */
export function callLine(call: ToolCall): string {
  return commandOf(call) ?? `${call.tool} ${JSON.stringify(call.args)}`;
}

/** `callLine`, with a command's other arguments in a comment. */
export function callText(call: ToolCall): string {
  const { command: _command, ...rest } = call.args;
  const command = commandOf(call);
  if (command === null) return callLine(call);
  return Object.keys(rest).length > 0 ? `${command}  # ${JSON.stringify(rest)}` : command;
}

export const ASKS_FIRST = 'Hermes would ask first';

/** A slot's type and limits, as a phrase. */
export function limitsText(slot: Slot): string {
  switch (slot.type) {
    case 'number':
      return `A ${slot.decimals === 0 ? 'whole ' : ''}number from ${slot.min ?? 0}${slot.max === undefined ? ' up' : ` to ${slot.max}`}`;
    case 'date':
      return 'A full date, or a day such as "yesterday"';
    case 'path':
      return `A path under ${(slot.under ?? '.') === '.' ? 'its folder' : slot.under}${slot.extensions ? `, ending in ${slot.extensions.join(' or ')}` : ''}`;
    case 'email':
      return 'An e-mail address';
    case 'url':
      return `A web address${slot.hosts ? ` on ${slot.hosts.join(' or ')}` : ''}`;
    case 'choice':
      return `One of ${slot.of.join(', ')}`;
    case 'text': {
      if (slot.pattern) return `Text that fits ${slot.pattern}`;
      const words = slot.max_words ?? DEFAULT_MAX_WORDS;
      return `${slot.form === 'name' ? 'A name' : 'Text'} of ${words === 1 ? 'one word' : `up to ${words} words`}`;
    }
  }
}

/** Gravest first. */
export const EFFECT_LABELS: Record<Effect['kind'], string> = {
  destroys: 'destroys',
  sends: 'sends',
  writes: 'writes',
  network: 'network',
  unknown: 'may write',
  reads: 'reads',
};

export function effectKinds(effects: Effect[]): Effect['kind'][] {
  return (Object.keys(EFFECT_LABELS) as Effect['kind'][]).filter((kind) =>
    effects.some((each) => each.kind === kind),
  );
}

const figure = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 20 });

/** "2 to 13.9", "at most 5"; null for a range that is open at both ends. */
function rangeText({ min, max }: Range, say = figure): string | null {
  if (min === undefined) return max === undefined ? null : `at most ${say(max)}`;
  if (max === undefined) return `at least ${say(min)}`;
  return min === max ? say(min) : `${say(min)} to ${say(max)}`;
}

export const TIME_UNITS = { days: 86_400, h: 3600, min: 60, s: 1 };

function spanText(seconds: number): string {
  const [unit, size] = Object.entries(TIME_UNITS).find(([, each]) => Math.abs(seconds) >= 2 * each) ?? [
    's',
    1,
  ];
  return `${figure(Number((seconds / size).toFixed(1)))} ${unit}`;
}

function ageText({ min, max }: Range): string {
  if (max !== undefined && max < 0)
    return `a time ${rangeText({ min: -max, max: min === undefined ? undefined : -min }, spanText)} ahead`;
  if (min !== undefined && min < 0)
    return `a time from ${spanText(-min)} ahead${max === undefined ? ' back' : ` to ${spanText(max)} old`}`;
  const age = rangeText({ min: min || undefined, max }, spanText);
  return age ? `a time ${age} old` : min === 0 ? 'a past time' : 'any time';
}

function stepText(step: Range = {}): string | null {
  if (step.min === 0 && step.max === 0) return 'as in the last run';
  const range = rangeText(step, (value) => (value > 0 ? `+${figure(value)}` : figure(value)));
  return range && `${range} since the last run`;
}

const WORDS_SHOWN = 4;

/** What may stand in a value's place, short enough to be read inside its line. */
export function valueText(check: ValueCheck): string {
  const rules = [
    check.type === 'number' && stepText(check.step),
    'equals' in check && check.equals && `equal to ${check.equals}`,
    'at_most' in check && check.at_most && `no more than ${check.at_most}`,
    'changes' in check && check.changes && 'new each run',
    'stays' in check && check.stays && 'the same as in the last run',
  ].filter(Boolean);
  switch (check.type) {
    case 'number':
      return [rangeText(check) ?? (rules.length > 0 ? 'a number' : 'any number'), ...rules].join(', ');
    case 'word': {
      const more = check.of.length - WORDS_SHOWN;
      return (more > 1 ? [...check.of.slice(0, WORDS_SHOWN), `${more} more`] : check.of).join(' or ');
    }
    case 'id':
      return [`an id like ${check.like.join(' or ')}`, ...rules].join(', ');
    case 'time':
      return [ageText(check.age ?? {}), ...rules].join(', ');
  }
}

export function linesText(lines: NonNullable<Checks['lines']>): string {
  const range = rangeText(typeof lines === 'number' ? { min: lines, max: lines } : lines) ?? 'any number of';
  return `${range} ${/(^|[a-z] )1$/.test(range) && !range.includes(' to ') ? 'line' : 'lines'}`;
}

/** How often a line shape may come. */
export function timesText({ min, max }: CountedShape): string {
  if (max === 1) return min === 1 ? 'once' : 'optional';
  if (max === Infinity) return min === 0 ? 'any number' : `${min} or more`;
  return `${min === 0 ? `up to ${max}` : rangeText({ min, max })} times`;
}

/** The checks other than line counts and shapes, each as what the output does: "is empty". */
export function plainChecks(checks: Checks): string[] {
  const { exit_code, empty, not_empty, json, contains = [], lacks = [], matches, json_keys = [] } = checks;
  return [
    exit_code ? `comes with exit code ${exit_code}` : [],
    empty ? 'is empty' : [],
    not_empty || empty === false ? 'is not empty' : [],
    json ? 'is JSON' : [],
    contains.map((text) => `contains "${text}"`),
    lacks.map((text) => `lacks "${text}"`),
    matches === undefined ? [] : `matches the pattern ${matches}`,
    json_keys.length > 0
      ? `has the JSON ${json_keys.length > 1 ? 'fields' : 'field'} ${json_keys.join(', ')}`
      : [],
  ].flat();
}

export const passesOutputOn = (answer: string): boolean => /^\{\{[\w-]+\.output\}\}$/.test(answer.trim());

/** What an answer does, as a heading. */
export function answerText(answer: string): string {
  if (answer === SILENT) return 'Stays silent';
  if (answer === MODEL) return 'Lets the model answer';
  if (passesOutputOn(answer)) return 'Passes the output on';
  return placeholdersIn(answer).length > 0 ? 'Replies from a template' : 'Replies with a fixed text';
}

/** What approving a changed skill or script will make of the reflex. */
export function afterReapproval(state: ReflexState): string {
  return state === 'suspended'
    ? 'Because of the report, it stays suspended after you approve this, until you choose a state for it.'
    : `Approving puts it back to ${state}.`;
}
