import { groupBy } from '../../../../shared/group-by.ts';
import { isMost } from '../compiling/counting.ts';
import { FEWEST_EPISODES, type MaskedMove, type Pattern } from '../compiling/example.ts';
import { saidIn } from '../compiling/mentions.ts';
import { frameOf } from '../compiling/phrasings.ts';
import type { Trace } from '../compiling/trace.ts';

/** With fewer requests than this, a lack of repeats shows nothing. */
const FEWEST_REQUESTS = 10;

interface Wording {
  frame: string;
  /** The options under which the request's values were passed. */
  meaning: string;
}

function wordingOf({ episode }: Trace, moves: MaskedMove[]): Wording {
  const values = moves
    .flatMap(({ parts, holes }) =>
      parts.flatMap(({ text, label }, i) =>
        (holes[i] ?? []).map(({ start, end }) => ({ label, value: text.slice(start, end) })),
      ),
    )
    .filter(({ value }) => saidIn(episode, value).length > 0);
  return {
    frame: frameOf(
      episode,
      values.map(({ value }) => value),
    ),
    meaning: [...new Set(values.map(({ label }) => label))].sort().join(),
  };
}

function wordingsIn(masked: Map<Trace, MaskedMove[]>) {
  const wordings = new Map([...masked].map(([trace, moves]) => [trace, wordingOf(trace, moves)]));
  return { wordings, byFrame: groupBy(wordings.values(), ({ frame }) => frame) };
}

/** The subcommands of a run's first step of substance: `books invoice` is one kind of work, whatever its options. */
function kindOf(moves: MaskedMove[]): string {
  const { parts = [], holes = [] } =
    moves.find(({ role }) => role === 'act') ?? moves.find(({ role }) => role === 'read') ?? {};
  return parts
    .filter(({ leads }, i) => leads && holes[i]?.length === 0)
    .map(({ text }) => text)
    .join();
}

/**
 * Wording is a guide when it comes back, and means the same each time: "weather in X" is none if X was a city
 * once and a country the next time. A pattern is loosely worded when it is one of several ways in which the model
 * handles a kind of work, and neither that work nor the pattern itself is mostly asked for in guiding words.
 */
export function looseWordingIn(masked: Map<Trace, MaskedMove[]>): (pattern: Pattern) => boolean {
  // Most shelves never ask.
  let read: ReturnType<typeof wordingsIn> | undefined;
  const byKind = groupBy(masked.keys(), (trace) => kindOf(masked.get(trace) ?? []));
  const isGuide = (trace: Trace, repeats: number) => {
    const { wordings, byFrame } = (read ??= wordingsIn(masked));
    const own = wordings.get(trace);
    const same = byFrame.get(own?.frame ?? '') ?? [];
    return (
      same.length >= repeats &&
      isMost(same.filter(({ meaning }) => meaning === own?.meaning).length, same.length)
    );
  };
  const mostlyGuided = (traces: Trace[], repeats: number) =>
    traces.filter((trace) => isGuide(trace, repeats)).length * 3 >= traces.length * 2;
  return ({ examples }) => {
    const own = examples.map(({ trace }) => trace);
    const kin = byKind.get(kindOf(examples[0]?.core ?? [])) ?? [];
    const oneOfSeveral = kin.length >= FEWEST_REQUESTS && own.length * 2 < kin.length;
    return oneOfSeveral && !mostlyGuided(kin, 2) && !mostlyGuided(own, FEWEST_EPISODES);
  };
}
