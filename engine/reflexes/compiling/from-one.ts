import type { HandDraft } from '../../../shared/candidate.ts';
import type { Episode } from '../../../shared/episode.ts';
import { Refusal } from '../../../shared/reason.ts';
import { buildMatcher } from '../matching/matcher.ts';
import { certainTurn, likelyTurn, VERBS } from '../matching/lexicon.ts';
import { callLine, type Part } from './call-parts.ts';
import { type CompileOptions, compile, type Draft } from './compile.ts';
import { type MaskedMove, valuesOf } from './example.ts';
import { isExplainedWhole, mentionsIn, type Sources, type Span, saidIn } from './mentions.ts';
import { firstPassingValue } from './passing-values.ts';
import { isCompilable, type Move, traceOf } from './trace.ts';

/** With one run nothing varies, so a value is known only by its looks. */
function holesOf(part: Part, move: Move, sources: Sources): Span[] {
  const isPlain = (text: string) => /^[\p{Ll}_-]+$/u.test(text);
  const { text, leads } = part;
  if (!isExplainedWhole(part, sources))
    return mentionsIn(part, sources).filter(({ start, end }) => !isPlain(text.slice(start, end)));
  const isSubcommand = leads && (move.parts.length > 1 || VERBS.has(text));
  return isPlain(text) && (isSubcommand || (certainTurn(text) ?? likelyTurn(text)))
    ? []
    : [{ start: 0, end: text.length }];
}

/** Prose that neither the request nor an output gave is the model's own, and would be stale the next time. */
function isImprovised(move: MaskedMove): boolean {
  const ownWords = ({ text }: Part, i: number) =>
    (move.holes[i] ?? [])
      .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text)
      .match(/\p{L}{2,}(?=[ ,.!]|$)/gu)?.length ?? 0;
  const isCode = ({ text }: Part) => /[(){}|;=]/.test(text);
  return (
    !isCompilable(move) ||
    move.call.tool === 'patch' ||
    (move.role === 'act' && move.parts.some((part, i) => ownWords(part, i) >= 3 && !isCode(part)))
  );
}

function maskedMoves(episode: Episode, timeZone: string | undefined): MaskedMove[] {
  const sources: Sources = { episode, timeZone, outputs: [] };
  return traceOf(episode).moves.map((move) => {
    const holes = move.parts.map((part) => holesOf(part, move, sources));
    if (move.output) sources.outputs.push(move.output);
    return { ...move, holes, signature: '' };
  });
}

/** A look around before the work began is left out, unless a later step may have taken a value from it. */
function isExploration(move: MaskedMove, later: MaskedMove[], episode: Episode): boolean {
  const taken = later.flatMap(valuesOf);
  const feeds = taken.some((value) => move.output?.includes(value) && saidIn(episode, value).length === 0);
  return move.role === 'glance' && later.some(({ role }) => role !== 'glance') && !feeds;
}

function notesOn({ file, examples }: Draft, stop: MaskedMove | undefined): string[] {
  const passing = firstPassingValue(
    file.steps,
    examples.map(({ trace }) => trace.episode),
  );
  return [
    ...(passing
      ? [
          `"${passing.value}" is a constant here, and will go out of date. Replace it with a clock value or a slot.`,
        ]
      : []),
    ...(stop
      ? [
          `The reflex ends before \`${callLine(stop.call).slice(0, 80)}\`, which the model made up or chose to run. The model goes on from there.`,
        ]
      : []),
    ...(!stop && file.answer === 'model'
      ? ['The model will word the answer: not every fact in its reply traces to a slot or an output.']
      : []),
    'Its limits and checks come from this one run. Look them over before you approve it.',
  ];
}

/** A reflex from one episode, with the values that look like slots made into slots. */
export function draftFromOne(
  episode: Episode,
  options: CompileOptions,
  constants: string[] = [],
): Draft & Pick<HandDraft, 'suggestions' | 'notes'> {
  const all = maskedMoves(episode, options.timeZone);
  if (all.length === 0)
    throw new Refusal('no_steps', 'No tool call succeeded in this episode, so there is nothing to repeat.');
  const stop = all.find(isImprovised);
  const before = stop ? all.slice(0, all.indexOf(stop)) : all;
  const core = before.filter((move, i) => !isExploration(move, before.slice(i + 1), episode));
  const pattern = {
    examples: [{ trace: traceOf(episode), core, extras: [], later: [] }],
    handsOver: stop !== undefined,
  };
  const attempt = (suggests: (value: string) => boolean) => {
    const compiled = compile(pattern, { ...options, fewest: 1, suggests });
    if ('reason' in compiled) return compiled;
    const { fit } = buildMatcher([compiled]).match(episode.request, { now: new Date(episode.at) });
    return fit
      ? { ...compiled, values: fit.slots }
      : {
          reason: {
            code: 'no_request',
            detail: 'The request does not show which of its words are the values.',
          },
        };
  };
  const widest = attempt(() => true);
  const chosen = 'reason' in widest ? attempt(() => false) : attempt((value) => !constants.includes(value));
  if ('reason' in chosen) throw new Refusal(chosen.reason.code, chosen.reason.detail);
  const suggested =
    'reason' in widest
      ? []
      : Object.entries(widest.values).map(([name, value]) => ({
          name,
          value,
          type: widest.file.slots[name]?.type ?? 'text',
        }));
  const suggestions = suggested.map((each) => ({ ...each, chosen: !constants.includes(each.value) }));
  return { ...chosen, suggestions, notes: notesOn(chosen, core[chosen.file.steps.length] ?? stop) };
}
