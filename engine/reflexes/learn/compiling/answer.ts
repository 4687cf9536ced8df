import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import { literalTemplate } from '../../../../shared/reflex/template.ts';
import { wordSet } from '../../match/lexicon.ts';
import { fold, wordsOf } from '../../match/tokens.ts';
import { type Bindings, bind } from './bindings.ts';
import { commonest } from './counting.ts';
import type { Example } from './example.ts';
import { fromClock, fromStep, type Source } from './explain.ts';
import { placesOf, type Span } from './mentions.ts';

const LONGEST_WORDING = 300;

/** Words that state nothing, or only that the steps ran. */
const WORDING =
  wordSet(`a an the is are was were has have had been be it its it's i i've i'm you your you've we to for of on
  in at as by with from and about now here here's there that this done ok okay sure up set got currently s h
  added booked created entered filed logged made noted put ran recorded saved scheduled sent started stopped updated
  removed deleted renamed moved copied restarted total eur usd gbp`);

/** Counts and verdicts. The model drew them from the outputs, and another day it would draw others. */
const JUDGEMENT =
  wordSet(`no none nothing not all every only zero one two three four five six seven eight nine ten few many
  several fine good bad healthy normal low high higher lower more less enough same unchanged still already`);

type Fact = Span & ({ slot: string } | { text: string });

/** The stretches of a reply that a slot or an output gives, or that hold a figure and so must be traced. */
function factsIn({ trace, core }: Example, values: SlotValues): Fact[] {
  const reply = trace.episode.reply?.trim() ?? '';
  const outputs = core.flatMap(({ output }) => (output && /\d|\s/.test(output) ? [output] : []));
  const found: Fact[] = [
    ...outputs.flatMap((text) => placesOf(reply, text).map((span) => ({ ...span, text }))),
    ...Object.entries(values)
      .sort((a, b) => b[1].length - a[1].length)
      .flatMap(([slot, value]) => placesOf(reply, value).map((span) => ({ ...span, slot }))),
    ...[...reply.matchAll(/[\w@/-]*\d(?:[\w@/-]|[.,:](?=\w))*/g)].map(({ 0: text, index }) => ({
      start: index,
      end: index + text.length,
      text,
    })),
  ];
  const isInside = (fact: Fact, other: Fact) =>
    'slot' in fact &&
    'text' in other &&
    /\d/.test(other.text) &&
    /[-/_]/.test(reply.charAt(fact.start - 1)) &&
    other.start < fact.start &&
    fact.end <= other.end;
  return found
    .filter((fact) => !found.some((other) => isInside(fact, other)))
    .reduce<Fact[]>(
      (kept, fact) =>
        kept.some(({ start, end }) => fact.start < end && start < fact.end) ? kept : [...kept, fact],
      [],
    )
    .sort((a, b) => a.start - b.start);
}

function wordingOf({ trace }: Example, facts: Fact[]): string[] {
  const reply = trace.episode.reply?.trim() ?? '';
  return [
    ...facts.map(({ start }, i) => reply.slice(facts[i - 1]?.end ?? 0, start)),
    reply.slice(facts.at(-1)?.end ?? 0),
  ];
}

/** Whether each word of the wording is mere wording, or stands in the requests or in every run's output. */
function statesNothingElse(wording: string[], examples: Example[], asked: Set<string>): boolean {
  const printed = examples.map(({ core }) =>
    fold(
      core
        .map(({ output, call, role }) =>
          role === 'glance' ? '' : `${output?.slice(0, 500)} ${JSON.stringify(call.args)}`,
        )
        .join(' '),
    ),
  );
  const stem = (word: string) => (word.length > 5 ? word.slice(0, -2) : word);
  const traces = (word: string) => asked.has(word) || printed.every((text) => text.includes(stem(word)));
  const text = wording.join(' ');
  return (
    text.length <= LONGEST_WORDING &&
    wordsOf(text).every((word) => !JUDGEMENT.has(word) && (WORDING.has(word) || traces(word)))
  );
}

interface Reply {
  example: Example;
  facts: Fact[];
  wording: string[];
  form: string;
}

function sourceOf(replies: Reply[], index: number, timeZone: string | undefined): Source | null {
  const examples = replies.map(({ example }) => example);
  const values = replies.map(({ facts }) => {
    const fact = facts[index];
    return fact && 'text' in fact ? fact.text : '';
  });
  const found =
    fromStep({ examples, values, step: examples[0]?.core.length ?? 0 }) ??
    fromClock({ examples, values, timeZone });
  return found && !found.holds.includes(false) ? found.source : null;
}

/** The reply as a template, where every fact in the recorded replies traces to a slot or an output; else `model`. */
export function learnAnswer(
  examples: Example[],
  values: SlotValues[],
  bindings: Bindings,
  timeZone?: string,
): string {
  const replies = examples.map((example, i): Reply => {
    const facts = factsIn(example, values[i] ?? {});
    const wording = wordingOf(example, facts);
    return {
      example,
      facts,
      wording,
      form: JSON.stringify([wording, facts.map((fact) => ('slot' in fact ? fact.slot : ''))]),
    };
  });
  const asked = new Set(
    examples
      .flatMap(({ trace }) => wordsOf(trace.episode.request))
      .filter((word) => !values.some((each) => fold(Object.values(each).join(' ')).includes(word))),
  );
  const traced = (fact: Fact, { example }: Reply) =>
    'slot' in fact ||
    example.core.some(({ output }) => output?.includes(fact.text)) ||
    /^\d{4}-\d\d/.test(fact.text);
  const forms = [...new Map(replies.map((reply) => [reply.form, reply])).values()];
  const allTrace =
    replies.every((reply) => reply.facts.every((fact) => traced(fact, reply))) &&
    forms.every(({ wording }) => statesNothingElse(wording, examples, asked));
  const usual = commonest(replies.filter(({ facts }) => facts.length > 0).map(({ form }) => form));
  if (!allTrace || !usual || usual.count < Math.min(2, examples.length)) return 'model';

  const same = replies.filter(({ form }) => form === usual.item);
  const { facts, wording } = same[0] as Reply;
  const sources = facts.map((fact, i) => ('slot' in fact ? fact.slot : sourceOf(same, i, timeZone)));
  // A reflex that only reads is run for what it finds, so an answer without any of it is no answer.
  const acts = examples[0]?.core.some(({ role }) => role === 'act');
  if (sources.includes(null) || (!acts && sources.every((source) => typeof source === 'string')))
    return 'model';
  const names = sources.map((source) =>
    typeof source === 'string' ? source : bind(bindings, source as Extract<Source, { from: 'step' }>),
  );
  return wording.map((text, i) => literalTemplate(text) + (names[i] ? `{{${names[i]}}}` : '')).join('');
}
