import type { HandDraft } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { isKind } from '../../../../shared/hermes/tools.ts';
import { type Reason, Refusal } from '../../../../shared/reason.ts';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import { callLine } from '../../../../shared/reflex/wording.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { certainQualifier, likelyQualifier, VERBS } from '../../match/lexicon.ts';
import { type CallPart } from './call-parts.ts';
import { type CompileOptions, compile, type CompiledDraft } from './compile.ts';
import { type MaskedStep, valuesOf } from './example.ts';
import { isExplainedWhole, mentionsIn, type Sources, type TextSpan, saidIn } from './mentions.ts';
import { answersByExit, isCompilable, isOrientation, type TraceStep, traceOf } from './trace.ts';

const LONGEST_SAID = 120;

/** With one run nothing varies, so a value is known only by its looks. */
function holesOf(part: CallPart, move: TraceStep, sources: Sources): TextSpan[] {
  const isPlain = (text: string) => /^[\p{Ll}_-]+$/u.test(text);
  const { text, leads } = part;
  if (!isExplainedWhole(part, sources))
    return mentionsIn(part, sources).filter(({ start, end }) => !isPlain(text.slice(start, end)));
  // "errors for worker" names a thing, where "books export" names an action.
  const isNamed = () =>
    new RegExp(`\\b(?:for|of|on|in|from|about) (?:the )?${text}\\b`, 'i').test(sources.episode.request);
  const isSubcommand = leads && isPlain(text) && (VERBS.has(text) || (move.parts.length > 1 && !isNamed()));
  return isPlain(text) && (isSubcommand || (certainQualifier(text) ?? likelyQualifier(text)))
    ? []
    : [{ start: 0, end: text.length }];
}

/** Prose that neither the request nor an output gave is the model's own, and would be stale the next time. */
function isImprovised(move: MaskedStep): boolean {
  const ownWords = ({ text }: CallPart, i: number) =>
    (move.holes[i] ?? [])
      .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text)
      .match(/\p{L}{2,}(?=[ ,.!]|$)/gu)?.length ?? 0;
  const isCode = ({ text }: CallPart) => /[(){}|;=]/.test(text);
  return (
    !isCompilable(move) ||
    isKind(move.call, 'edit') ||
    (move.role === 'act' && move.parts.some((part, i) => ownWords(part, i) >= 3 && !isCode(part)))
  );
}

/** In a good episode, a look that failed gave an answer: "there is no lock file". */
function movesOf(episode: Episode): TraceStep[] {
  const { moves, errors } = traceOf(episode);
  const answered = errors.filter((move) => answersByExit(move, moves));
  return [...moves, ...answered].sort((a, b) => a.step.round - b.step.round);
}

function mainMove<M extends TraceStep>(moves: M[]): M | undefined {
  return moves.find(({ role }) => role === 'act') ?? moves.at(-1);
}

function maskedMoves(episode: Episode, timeZone: string | undefined): MaskedStep[] {
  const sources: Sources = { episode, timeZone, outputs: [] };
  return movesOf(episode).map((move) => {
    const holes = move.parts.map((part) => holesOf(part, move, sources));
    if (move.output) sources.outputs.push(move.output);
    return { ...move, holes, signature: '' };
  });
}

/** A look around before the work began is left out, unless a later step may have taken a value from it. */
function isExploration(move: MaskedStep, later: MaskedStep[], episode: Episode): boolean {
  const taken = later.flatMap(valuesOf);
  const feeds = taken.some((value) => move.output?.includes(value) && saidIn(episode, value).length === 0);
  return isOrientation(move) && later.some(({ role }) => role !== 'explore') && !feeds;
}

function notesOn({ file, passing }: CompiledDraft, stop: MaskedStep | undefined): string[] {
  return [
    ...(passing
      ? [
          `"${passing.value}" is a constant here, but may follow from ${passing.follows}. If it does, replace it with a clock value or a slot.`,
        ]
      : []),
    ...(stop
      ? [
          `The reflex ends before \`${callLine(stop.call).slice(0, 80)}\`, which the model made up, or chose on an output that no check can hold. The model goes on from there.`,
        ]
      : []),
    ...(!stop && branchesOf(file).every(({ answer }) => answer === MODEL)
      ? ['The model will word the answer: not every fact in its reply traces to a slot or an output.']
      : []),
    'Its limits and checks come from this one run, so any other output goes to the model. Look them over before you approve it.',
  ];
}

type Attempt = (CompiledDraft & { values: SlotValues }) | { reason: Reason };
type FromOne = CompiledDraft & Pick<HandDraft, 'suggestions' | 'notes'>;

/** `keepsFirst`: the request was made from the first step, so that nothing in that step is the model's own. */
function draftOf(
  episode: Episode,
  options: CompileOptions,
  constants: string[],
  keepsFirst = false,
): FromOne | { reason: Reason } {
  const all = maskedMoves(episode, options.timeZone);
  const first = keepsFirst ? mainMove(all) : undefined;
  const stop = all.find((move) => (move === first ? !isCompilable(move) : isImprovised(move)));
  const before = stop ? all.slice(0, all.indexOf(stop)) : all;
  const core = before.filter((move, i) => !isExploration(move, before.slice(i + 1), episode));
  const trace = { episode, moves: all, errors: [] };
  const pattern = {
    examples: [{ trace, core, extras: [], later: [] }],
    // The reply answered other words than these, or a failure.
    handsOver: stop !== undefined || keepsFirst || traceOf(episode).moves.length === 0,
  };
  const attempt = (suggests: (value: string) => boolean): Attempt => {
    const compiled = compile(pattern, { ...options, fewest: 1, suggests });
    if ('reason' in compiled) return compiled;
    const { fit } = buildMatcher([compiled]).match(episode.request, { now: new Date(episode.at) });
    const detail = 'The request does not show which of its words are the values.';
    return fit ? { ...compiled, values: fit.slots } : { reason: { code: 'no_request', detail } };
  };
  const widest = attempt(() => true);
  const chosen = 'reason' in widest ? attempt(() => false) : attempt((value) => !constants.includes(value));
  if ('reason' in chosen) return chosen;
  const suggestions = Object.entries('reason' in widest ? {} : widest.values).map(([name, value]) => ({
    name,
    value,
    type: ('file' in widest && widest.file.slots[name]?.type) || 'text',
    chosen: !constants.includes(value),
  }));
  return { ...chosen, suggestions, notes: notesOn(chosen, core[chosen.file.steps.length] ?? stop) };
}

/** A request that says no more and no less than the step: `bin/cert renew docs.example` is "cert renew docs.example". */
function requestFor({ head, parts }: TraceStep): string {
  const words = parts.flatMap(({ text, raw }) =>
    raw || text.length > LONGEST_SAID || /["\n]|\{\{/.test(text)
      ? []
      : [text.includes(' ') ? `"${text}"` : text],
  );
  return [head.replace(/^.*[/\\]|\.\w+$/g, '').replaceAll('_', ' '), ...words].join(' ');
}

/** A reflex from one episode, with the values that look like slots made into slots. */
export function draftFromOne(episode: Episode, options: CompileOptions, constants: string[] = []): FromOne {
  const main = mainMove(movesOf(episode));
  if (!main)
    throw new Refusal('no_steps', 'No tool call succeeded in this episode, so there is nothing to repeat.');
  const detail = 'The request holds a secret, or came with more than its words.';
  const asAsked = episode.request_exact
    ? draftOf(episode, options, constants)
    : { reason: { code: 'unfit_episode', detail } };
  if (!('reason' in asAsked)) return asAsked;

  // A job has only its prompt. A person can be given a phrasing that stands alone.
  const request = requestFor(main);
  const reworded =
    episode.kind === 'cron'
      ? asAsked
      : draftOf({ ...episode, request, position: 0 }, options, constants, true);
  if ('reason' in reworded) throw new Refusal(asAsked.reason.code, asAsked.reason.detail);
  const why =
    asAsked.reason.code === 'improvised'
      ? 'The model made up part of the first step, which the request must now give or the file holds as it was.'
      : 'The request cannot be a phrasing: it depends on earlier turns, had the model look at something else first, or came with more than its words.';
  return {
    ...reworded,
    notes: [
      `${why} So its phrasing is made from the step: "${request}". Reword it as you would ask.`,
      ...reworded.notes,
    ],
  };
}
