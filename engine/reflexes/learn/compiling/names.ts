import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Slot } from '../../../../shared/reflex/slots.ts';
import type { CronJob } from '../../../hermes/cron.ts';
import { certainQualifier, likelyQualifier, VERBS } from '../../match/lexicon.ts';
import { jsonLeaves, parseJson } from './captures.ts';
import { commonest } from './counting.ts';
import type { MaskedStep } from './example.ts';

/** Lower-case ASCII words joined by `joint`; empty when the text has none. */
export function slug(text: string, joint = '-'): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join(joint).slice(0, 48).replace(/[-_]$/, '');
}

const programOf = ({ head }: MaskedStep) => head.replace(/^.*[/\\]|\.\w+$/g, '');

function subcommandOf({ parts, holes }: MaskedStep): string | undefined {
  return parts.find(({ text, leads }, i) => leads && holes[i]?.length === 0 && /^[a-z][a-z_-]+$/.test(text))
    ?.text;
}

export function stepName(move: MaskedStep): string {
  const name = slug(subcommandOf(move) ?? programOf(move), '_');
  return /^[a-z]/.test(name) ? name : 'step';
}

/** A name for work that has no skill to be named after: "books-expense". */
export function workName(core: MaskedStep[]): string {
  const main = core.find(({ role }) => role === 'act') ?? core.find(({ role }) => role === 'read') ?? core[0];
  return (main && slug(`${programOf(main)} ${subcommandOf(main) ?? ''}`)) || 'reflex';
}

const NAME = { words: 5, length: 40 };

/** As many of a text's first words as make a short name. */
function firstWords(text: string, most = NAME.words): string {
  const words = slug(text.replace(/\{\{[^}]*\}\}/g, ' ').replace(/(?<=\p{L})['’](?=\p{L})/gu, ''))
    .split('-')
    .slice(0, most);
  while (words.length > 1 && words.join('-').length > NAME.length) words.pop();
  return words.join('-');
}

/** A script with a path is the operator's own, and its name says what it does. `curl` or `read_file` says nothing. */
function isNamedAfterItsTool({ name, steps }: ReflexFile): boolean {
  return steps.some(({ tool, args: { command } }) =>
    typeof command === 'string'
      ? command.split(/[\s;&|()]+/).some((word) => /^[\w-]+$/.test(word) && slug(word) === name)
      : slug(tool) === name,
  );
}

/** What to call a person's reflex, best first: after its skill or its own script, or else after what is asked. */
export function namesForWork(file: ReflexFile, skill: string | null): string[] {
  const asked = file.when.requests
    .map((request) => firstWords(request))
    .filter((name) => /[a-z]{2}/.test(name));
  const [first = ''] = asked;
  const saysLittle = file.name !== slug(skill ?? '') && isNamedAfterItsTool(file);
  const both = slug(`${file.name} ${first}`);
  return saysLittle ? [...asked, both] : [file.name, ...asked, both];
}

/** What to call a job's reflex, best first. A name in another script leaves no slug, or only its digits. */
export function namesForJob({ id, name, prompt }: CronJob, skill: string | null): string[] {
  const own = [name === id ? '' : firstWords(name, Infinity), slug(skill ?? ''), firstWords(prompt)];
  const best = own.find((each) => /[a-z]{2}/.test(each));
  return best ? [best, slug(`${best} ${id.slice(0, 6)}`)] : [slug(`job ${id}`)];
}

export const MONEY =
  /\p{Sc}|\b(eur|euros?|usd|dollars?|gbp|pounds?|chf|sek|yen|quid|bucks|amount|price|cost)\b/iu;

const BY_TYPE = {
  number: 'number',
  date: 'day',
  path: 'file',
  email: 'email',
  url: 'url',
  choice: 'option',
  text: 'text',
};
const UNITS = /^(hours|minutes|days|weeks|months|lines|rows|items|copies|replicas|percent|km|kg|miles)$/;

/** Named after its option, or the word that people put beside it, or else its type. */
export function slotName(slot: Slot, label: string, sides: { before: string; after: string }[]): string {
  if (/^[a-z]/.test(slug(label, '_'))) return slug(label, '_');
  if (slot.type === 'choice' && slot.of.length === 12) return 'month';
  if (slot.type === 'number') {
    const unit = sides
      .map(({ after }) => /^\s*([a-z]+)/i.exec(after)?.[1]?.toLowerCase() ?? '')
      .find((word) => UNITS.test(word));
    if (unit) return unit;
  }
  const before = commonest(
    sides
      .map((side) => /([a-z]{4,}) ["'#]?$/i.exec(side.before)?.[1]?.toLowerCase())
      .filter((word, i) => word && (sides[i]?.before.trim().length ?? 0) > word.length),
  );
  const isNoun =
    before?.item &&
    !VERBS.has(before.item) &&
    !/(ed|s)$|^against$/.test(before.item) &&
    !(certainQualifier(before.item) ?? likelyQualifier(before.item));
  if (
    before?.item &&
    (isNoun || before.item === 'week') &&
    before.count * 2 > sides.length &&
    slot.type !== 'email'
  )
    return before.item;
  if (slot.type === 'number' && slot.decimals === 2) return 'amount';
  return slot.type === 'text' && slot.form === 'name' ? 'name' : BY_TYPE[slot.type];
}

/** In a skill's `bin/crm welcome EMAIL` or `<email>`, the word that stands where this part does. */
function placeholderIn(manual: string, { call, parts, head }: MaskedStep, index: number): string | undefined {
  const { command } = call.args;
  const start = parts[index]?.span?.[0];
  if (typeof command !== 'string' || start === undefined) return undefined;
  const before =
    command.slice(command.indexOf(head) + head.length, start).match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const nameIn = (word = '') =>
    /^["']?(?:<([\w-]+)>|\$?\{?([A-Z][A-Z_]+)\}?)["']?$/.exec(word)?.slice(1).find(Boolean);
  const usages = manual
    .split(`${head.replace(/^.*[/\\]/, '')} `)
    .slice(1)
    .map((rest) => rest.split(/[`\n]/)[0]?.split(' ') ?? []);
  return nameIn(
    usages.find((words) => before.every((word, i) => word === words[i] || nameIn(words[i])))?.[before.length],
  );
}

/** What a call's option, its skill or its output calls a value; empty where none does. */
export function labelOf(move: MaskedStep, index: number, value: string, manual: string): string {
  const part = move.parts[index];
  const own = part && (part.span || part.text === value) ? part.label : '';
  const printed = jsonLeaves(parseJson(move.output ?? '')).find(
    ([path, leaf]) => leaf === value && /^\w+$/.test(path),
  )?.[0];
  return own || (part?.text === value && placeholderIn(manual, move, index)) || printed || '';
}
