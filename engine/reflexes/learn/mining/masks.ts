import { groupBy } from '../../../../shared/group-by.ts';
import type { CallPart } from '../compiling/call-parts.ts';
import { isExplainedWhole, mentionsIn, type Sources, type TextSpan, saidIn } from '../compiling/mentions.ts';
import type { TraceStep, Trace } from '../compiling/trace.ts';
import { FEWEST_EPISODES, type MaskedStep } from '../compiling/example.ts';
import { certainQualifier, likelyQualifier, VERBS } from '../../match/lexicon.ts';
import { frameOf } from '../compiling/phrasings.ts';
import { type Token, tokenize } from '../../match/tokens.ts';

/** Past this, an episode is a piece of work and not a routine. */
export const MOST_TRACE_STEPS = 24;

/** One part of one step, with all that could explain it. */
interface Sighting {
  trace: Trace;
  move: TraceStep;
  part: CallPart;
  /** The same place in the same kind of call. */
  place: string;
  whole: boolean;
  mentions: TextSpan[];
  /** Its words and numbers. */
  atoms: Token[];
}

function sightingsOf(trace: Trace, timeZone: string | undefined): Sighting[] {
  const sources: Sources = { episode: trace.episode, timeZone, outputs: [] };
  return trace.moves.slice(0, MOST_TRACE_STEPS).flatMap((move) => {
    const sightings = move.parts.map((part, index) => ({
      trace,
      move,
      part,
      place: `${index} ${move.frame}`,
      whole: isExplainedWhole(part, sources),
      mentions: mentionsIn(part, sources),
      atoms: tokenize(part.text.slice(0, 1500)).filter(({ kind }) => kind !== 'symbol'),
    }));
    if (move.output) sources.outputs.push(move.output);
    return sightings;
  });
}

const isPlainWord = (text: string) => /^\p{Ll}+([_-]\p{Ll}+)*$/u.test(text);

/** Words that the model writes at a place whether or not anything prompts them, and those that are always there. */
function habitsAt(sightings: Sighting[]): { unprompted: Set<string>; ever: Set<string> } {
  const counts = new Map<string, { all: number; unexplained: number }>();
  for (const sighting of sightings) {
    const { atoms } = sighting;
    const isGiven = ({ start, end }: TextSpan) =>
      sighting.whole || sighting.mentions.some((span) => span.start <= start && end <= span.end);
    const unexplained = new Set(atoms.filter((atom) => !isGiven(atom)).map(({ key }) => key));
    for (const key of new Set(atoms.map((atom) => atom.key))) {
      let count = counts.get(key);
      if (!count) counts.set(key, (count = { all: 0, unexplained: 0 }));
      count.all++;
      if (unexplained.has(key)) count.unexplained++;
    }
  }
  const keys = (test: (count: { all: number; unexplained: number }) => boolean) =>
    new Set([...counts].flatMap(([key, count]) => (test(count) ? [key] : [])));
  return {
    unprompted: keys(
      ({ all, unexplained }) => unexplained * 3 >= all && (unexplained > 1 || all === sightings.length),
    ),
    ever: keys(({ all }) => all >= 3 && all >= sightings.length * 0.9),
  };
}

/**
 * The plain words at a place that name a thing and not a task. "show overdue" and "what's the balance" are
 * two tasks though each says its subcommand; "restart nginx" and "restart redis" are one.
 */
function plainValuesAt(sightings: Sighting[], frameFor: (trace: Trace) => string): Set<string> {
  const plain = sightings.filter(({ part, whole }) => whole && isPlainWord(part.text));
  const texts = (list: Sighting[]) => new Set(list.map(({ part }) => part.text));
  const swapped = texts(
    [...groupBy(plain, ({ trace }) => frameFor(trace)).values()]
      .filter((same) => texts(same).size > 1)
      .flat(),
  );
  const values = [...groupBy(plain, ({ part }) => part.text)].filter(([text, all]) => {
    const places = all.map(({ trace }) => [trace.episode.request, saidIn(trace.episode, text)[0]] as const);
    if (places.every(([request, said]) => !said || /["'`“‘«]/.test(request[said.start - 1] ?? '')))
      return true;
    if (VERBS.has(text.split(/[_-]/)[0] ?? '') && all[0]?.part.leads) return false;
    if (certainQualifier(text) ?? (text.length <= 4 && likelyQualifier(text))) return false;
    if (swapped.has(text)) return true;
    return all[0]?.part.leads ? swapped.size > 0 && all.length === 1 : swapped.size > 0 || all.length <= 2;
  });
  return new Set(values.map(([text]) => text));
}

function withoutHabits(sighting: Sighting, isHabit: (key: string) => boolean): TextSpan[] {
  const { atoms } = sighting;
  return sighting.mentions.flatMap(({ start, end }) => {
    const inside = atoms.filter((atom) => atom.end > start && atom.start < end);
    const text = sighting.part.text.slice(start, end);
    // A date keeps its year, and a name its first word, though every run so far had the same.
    if (inside.every(({ key }) => isHabit(key)) && !/\d{4}\D?\d\d/.test(text)) return [];
    return [{ start, end }];
  });
}

function maskText(part: CallPart, holes: TextSpan[]): string {
  return holes.reduceRight(
    (text, { start, end }) => `${text.slice(0, start)}\0${text.slice(end)}`,
    part.text,
  );
}

function holesAt(sightings: Sighting[], frameFor: (trace: Trace) => string): Map<CallPart, TextSpan[]> {
  const { unprompted, ever } = habitsAt(sightings);
  const plainValues = plainValuesAt(sightings, frameFor);
  const options = sightings.map((sighting): TextSpan[][] => {
    const { text, leads } = sighting.part;
    if (isPlainWord(text) && (sighting.whole ? !plainValues.has(text) : leads)) return [[]];
    const pieces = withoutHabits(sighting, (key) => unprompted.has(key) || ever.has(key));
    const isHabit = sighting.atoms.every(({ key }) => unprompted.has(key));
    return sighting.whole && !isHabit ? [[{ start: 0, end: text.length }], pieces] : [pieces];
  });
  // A value may be explained whole or in pieces: the way that most runs share is the right one.
  const votes = new Map<string, number>();
  sightings.forEach((sighting, i) => {
    for (const mask of new Set(options[i]?.map((holes) => maskText(sighting.part, holes))))
      votes.set(mask, (votes.get(mask) ?? 0) + 1);
  });
  return new Map(
    sightings.map((sighting, i) => {
      const { part, trace } = sighting;
      const score = (holes: TextSpan[]) => {
        const [mask, count] = [maskText(part, holes), votes.get(maskText(part, holes)) ?? 0];
        // What people say whole, and often, is one value even if its kind has a common part.
        return mask === '\0' && count >= FEWEST_EPISODES && saidIn(trace.episode, part.text).length > 0
          ? Infinity
          : count;
      };
      return [sighting.part, options[i]?.toSorted((a, b) => score(b) - score(a))[0] ?? []];
    }),
  );
}

/** Each trace's steps with their values blanked, judged against the other traces, so that like steps get one signature. */
export function maskTraces(traces: Trace[], timeZone?: string): Map<Trace, MaskedStep[]> {
  const byTrace = new Map(traces.map((trace) => [trace, sightingsOf(trace, timeZone)]));
  const frames = new Map<Trace, string>();
  const frameFor = (trace: Trace) => {
    if (!frames.has(trace))
      frames.set(
        trace,
        frameOf(
          trace.episode,
          (byTrace.get(trace) ?? []).flatMap(({ part, mentions }) =>
            mentions.map(({ start, end }) => part.text.slice(start, end)),
          ),
        ),
      );
    return frames.get(trace) ?? '';
  };
  const byPlace = groupBy([...byTrace.values()].flat(), ({ place }) => place);
  const holes = new Map([...byPlace.values()].flatMap((sightings) => [...holesAt(sightings, frameFor)]));
  return new Map(
    traces.map((trace) => [
      trace,
      trace.moves.slice(0, MOST_TRACE_STEPS).map((move) => {
        const own = move.parts.map((part) => holes.get(part) ?? []);
        const masks = move.parts.map((part, i) => maskText(part, own[i] ?? []));
        const { call, frame, head, parts, role, step, output } = move;
        const signature = JSON.stringify([frame, masks]);
        return { call, frame, head, parts, role, step, output, holes: own, signature };
      }),
    ]),
  );
}
