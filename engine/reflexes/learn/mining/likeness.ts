import { groupBy } from '../../../../shared/group-by.ts';
import { isShellCall } from '../../../../shared/hermes/tools.ts';
import { foldText } from '../../match/tokens.ts';
import { type Example, FEWEST_EPISODES, type Pattern, valuesOf } from '../compiling/example.ts';
import { saidIn } from '../compiling/mentions.ts';
import { frameOf } from '../compiling/phrasings.ts';

/** The share of their letter triples that two wordings of one request have in common. */
const ALIKE = 0.6;
/** Shorter words are mostly grammar, and longer ones are told by their start. */
const STEM = 4;

function triplesOf(frame: string): Set<string> {
  const padded = ` ${frame} `;
  return new Set(Array.from({ length: frame.length }, (_, at) => padded.slice(at, at + 3)));
}

function areAlike(a: Set<string>, b: Set<string>): boolean {
  let shared = 0;
  for (const triple of a) if (b.has(triple)) shared++;
  return 2 * shared >= ALIKE * (a.size + b.size);
}

/** The examples that were asked for much as another was, their values aside. */
function wordedAlike(examples: Example[]): Example[] {
  const wordings = [
    ...groupBy(examples, ({ trace, core }) => frameOf(trace.episode, core.flatMap(valuesOf))),
  ].map(([frame, same]) => ({ same, triples: triplesOf(frame) }));
  return wordings
    .filter(
      (one) =>
        one.same.length > 1 ||
        wordings.some((other) => other !== one && areAlike(one.triples, other.triples)),
    )
    .flatMap(({ same }) => same);
}

/** A command that changes something is what was asked for, if it was all that the model did or the request gave its values. */
function didWhatWasAsked({ trace, core }: Example, handsOver: boolean): boolean {
  return core.some((move) => {
    const isAsked = (): boolean => valuesOf(move).some((value) => saidIn(trace.episode, value).length > 0);
    return move.role === 'act' && ((!handsOver && isShellCall(move.call)) || isAsked());
  });
}

function stemsOf(text: string): string[] {
  return (foldText(text).match(/\p{L}+/gu) ?? []).flatMap((word) =>
    word.length < STEM ? [] : word.slice(0, STEM),
  );
}

/**
 * The model takes a look at the same things, `git status` or the date, whatever it is asked. So like steps make a
 * routine only of requests that have something in common too. Gives the pattern without the others, or null.
 */
export function withoutChanceLikeness(pattern: Pattern): Pattern | null {
  const { examples, handsOver } = pattern;
  const acting = examples.filter((example) => didWhatWasAsked(example, handsOver));
  if (acting.length === examples.length) return pattern;
  const sure = new Set([...acting, ...wordedAlike(examples)]);
  if (sure.size === 0) return null;
  // Another wording belongs if it names the step, or what most of these requests name.
  const asked = groupBy(
    [...sure].flatMap(({ trace }) => [...new Set(stemsOf(trace.episode.request))]),
    (stem) => stem,
  );
  const belongs = (example: Example): boolean => {
    const named = example.core
      .flatMap(({ head, parts }) => [head, ...parts.map(({ text }) => text)])
      .flatMap(stemsOf);
    return stemsOf(example.trace.episode.request).some(
      (stem) => named.includes(stem) || (asked.get(stem)?.length ?? 0) * 2 > sure.size,
    );
  };
  const kept = examples.filter((example) => sure.has(example) || belongs(example));
  return sure.size >= FEWEST_EPISODES || kept.length === examples.length
    ? { ...pattern, examples: kept }
    : null;
}
