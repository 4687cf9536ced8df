import type { Slot, SlotOf } from '../../../../shared/reflex/slots.ts';
import { calendarSets, isWrittenDate } from '../../match/dates.ts';
import { looksLikeName } from '../../match/text-value.ts';
import { foldText } from '../../match/tokens.ts';
import { EMAIL, hostOf, PATH_CHARACTERS, parseNumber } from '../../match/values.ts';

/** One value of a slot: as the person typed it, and as the step had it. */
export interface SlotUse {
  typed: string;
  value: string;
  /** Set where the request named a day. */
  format?: string | undefined;
  /** The request speaks of money. */
  money?: boolean;
}

const LONGEST_NAME_WORDS = 6;

const distinct = (values: string[]) => [...new Set(values)];

/** The first of 1, 2, 5, 10, 20, 50… that is at least `value`. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return ([1, 2, 5].find((step) => step * power >= value) ?? 10) * power;
}

/** Ten times what was seen: room for a larger job, none for a slip of several zeros. */
function numberSlot(uses: SlotUse[]): SlotOf<'number'> {
  const numbers = uses.map(({ value }) => Number(value));
  const seen = Math.max(...uses.map(({ value }) => (value.split('.')[1] ?? '').length));
  const decimals = seen > 0 || uses.some(({ money }) => money) ? Math.max(2, seen) : 0;
  const [least, max] = [Math.min(...numbers), roundUp(10 * Math.max(...numbers.map(Math.abs)))];
  const min = least > 0 ? Number((10 ** -decimals).toFixed(decimals)) : least < 0 ? -max : 0;
  const comma = uses.some(({ typed, value }) => parseNumber(typed) !== value);
  return { type: 'number', min, max, decimals, ...(comma ? { decimal_comma: true } : {}) };
}

function pathSlot(values: string[], destroys: boolean): SlotOf<'path'> {
  const folders = values.map((value) => value.split(/[/\\]/).slice(0, -1));
  const shared = folders.reduce((a, b) =>
    a.filter((_, i) => a.slice(0, i + 1).every((name, j) => name === b[j])),
  );
  const absolute = /^([/\\]|[a-z]:)/i.test(values[0] ?? '');
  const under = shared.slice(0, destroys ? undefined : absolute ? 2 : 0).join('/') || (absolute ? '/' : '.');
  const extensions = distinct(
    values.map((value) => /[^/\\]\.([A-Za-z]\w{0,5})$/.exec(value)?.[1]?.toLowerCase() ?? ''),
  );
  return {
    type: 'path',
    under,
    ...(extensions.length < 3 && !extensions.includes('') ? { extensions } : {}),
  };
}

function arePaths(values: string[]): boolean {
  const kinds = distinct(values.map((value) => (/^([/\\]|[a-z]:)/i.test(value) ? 'absolute' : 'relative')));
  const isPath = (value: string) =>
    PATH_CHARACTERS.test(value) && /\p{L}/u.test(value) && /[/\\]|\.[A-Za-z]\w{0,4}$/.test(value);
  // Host names end as file names do, but their endings are no limit.
  const isHost = (value: string) =>
    /^[\w.-]+\.(com|org|net|io|dev|app|co|uk|de|fr|nl|eu|example|test|local|lan|internal)$/i.test(value);
  return kinds.length === 1 && values.every(isPath) && !values.some(isHost);
}

/** A set is closed when nature closes it, or when it has been one of two lower-case words all along. */
function choiceAmong(values: string[]): string[] | undefined {
  const options = distinct(values);
  const calendar = calendarSets().find((names) =>
    options.every((value) => names.some((name) => foldText(name) === foldText(value))),
  );
  if (calendar && options.every((value) => value === value.toLowerCase()))
    return calendar.map((name) => name.toLowerCase());
  if (calendar && options.every((value) => calendar.includes(value))) return calendar;
  const eitherOr = options.length === 2 && values.length >= 5;
  return eitherOr && options.every((value) => /^\p{Ll}+$/u.test(value)) ? options.sort() : undefined;
}

/** Identifiers keep their build ("OPS-41", "1.4.2", "web-03") while their letters and digits change. */
function identifierPattern(values: string[]): string | undefined {
  const all = (pattern: RegExp) => values.every((value) => pattern.test(value));
  if (all(/^v?\d+(\.\d+)+$/)) return String.raw`v?\d+(\.\d+)+(-[\w.]+)?`;
  if (all(/^[\w-]+(\.[\w-]+)+$/) && all(/\.[a-z]{2,}$/i)) return String.raw`[\pL\d_-]+(\.[\pL\d_-]+)+`;
  if (all(/^[0-9a-f]{7,}$/) && !all(/^\d+$/)) return '[0-9a-f]{7,}';
  if (!all(/^\S*\d\S*$/)) return undefined;
  const builds = distinct(
    values.map((value) =>
      value.replace(/\p{L}+|\d+|./gu, (run) =>
        /\p{L}/u.test(run)
          ? String.raw`\pL+`
          : /\d/.test(run)
            ? String.raw`\d+`
            : `[${run.replace(/[\\\]^]/, '\\$&')}]`,
      ),
    ),
  );
  return builds.length === 1 ? builds[0]?.replace(/\[([-_:/#@,])\]/g, '$1') : undefined;
}

function caseOf(uses: SlotUse[]): Pick<SlotOf<'text'>, 'case'> {
  const changed = uses.some(({ typed, value }) => typed !== value);
  if (changed && uses.every(({ typed, value }) => typed.toLowerCase() === value)) return { case: 'lower' };
  return changed && uses.every(({ typed, value }) => typed.toUpperCase() === value) ? { case: 'upper' } : {};
}

function textSlot(uses: SlotUse[]): SlotOf<'text'> {
  const values = uses.map(({ value }) => value);
  const words = Math.max(...values.map((value) => value.split(' ').length));
  const max_length = Math.max(60, roundUp(2 * Math.max(...values.map((value) => value.length))));
  const pattern = identifierPattern(values);
  const isCode = (value: string) => /^[A-Z\d._-]+$/.test(value) && /[A-Z]/.test(value);
  const cased = values.length > 1 && values.every(isCode) ? { case: 'upper' as const } : caseOf(uses);
  if (pattern) return { type: 'text', max_words: 1, max_length, pattern, ...cased };
  const spelled = caseOf(uses).case ? uses.map(({ typed }) => typed) : values;

  // Someone who types in a hurry leaves a name in lower case now and then.
  const areNames = spelled.filter(looksLikeName).length >= values.length * 0.6 && !values.every(isCode);
  if (areNames)
    return {
      type: 'text',
      form: 'name',
      max_words: Math.max(LONGEST_NAME_WORDS, words),
      max_length,
      ...cased,
    };
  return { type: 'text', max_words: words === 1 ? 1 : words + 1, max_length, ...cased };
}

/** The type and limits that fit a slot's values so far, with room for new ones of the same kind. */
export function learnSlot(uses: SlotUse[], destroys = false): Slot {
  const values = uses.map(({ value }) => value);
  const format = uses[0]?.format;
  if (format && uses.every((use) => use.format))
    return format === '%Y-%m-%d' ? { type: 'date' } : { type: 'date', format };
  if (values.every(isWrittenDate))
    return values.every((value) => /^\d{4}-\d\d-\d\d$/.test(value)) ? { type: 'date' } : textSlot(uses);
  if (values.every((value) => /^-?\d{1,12}(\.\d+)?$/.test(value))) return numberSlot(uses);
  if (values.every((value) => EMAIL.test(value))) return { type: 'email' };
  const hosts = distinct(values.map((value) => hostOf(value) ?? ''));
  if (!hosts.includes(''))
    return hosts.length === 1 && values.length > 1 ? { type: 'url', hosts } : { type: 'url' };
  if (arePaths(values)) return pathSlot(values, destroys);
  const of = choiceAmong(values);
  return of ? { type: 'choice', of } : textSlot(uses);
}
