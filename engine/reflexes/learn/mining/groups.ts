import { groupBy } from '../../../../shared/group-by.ts';
import { commonest, isMost } from '../compiling/counting.ts';
import {
  type Example,
  FEWEST_EPISODES,
  type MaskedStep,
  type Pattern,
  valuesOf,
} from '../compiling/example.ts';
import { isCompilable, isOrientation, type Trace } from '../compiling/trace.ts';

interface Run {
  trace: Trace;
  /** Its steps up to the first act that is the model's own making. */
  moves: MaskedStep[];
  handsOver: boolean;
  /** The rest. */
  after: MaskedStep[];
  /** The steps that say what it is: its acts, or else its reads. */
  key: string;
}

function runOf(trace: Trace, all: MaskedStep[], recurs: (move: MaskedStep) => boolean): Run {
  const acts = all.filter(({ role }) => role === 'act');
  const improvised = acts.find((move) => !recurs(move));
  const moves = improvised ? all.slice(0, all.indexOf(improvised)) : all;
  const handsOver = improvised !== undefined || all.length < trace.moves.length;
  const steady = moves.filter(recurs);
  const telling =
    (['act', 'read', 'explore'] as const)
      .map((role) => steady.filter((move) => move.role === role))
      .find((some) => some.length > 0) ?? [];
  const signatures = telling.map(({ signature }) => signature);
  // Reads may come in any order, and be repeated.
  const key = telling[0]?.role === 'act' ? signatures : [...new Set(signatures)].sort();
  const after = all.slice(moves.length);
  return { trace, moves, after, handsOver, key: JSON.stringify([key, improvised?.head]) };
}

/** A step's signature, and which of its kind it is in the run. */
function numbered(moves: MaskedStep[]): Map<string, MaskedStep> {
  const named = new Map<string, MaskedStep>();
  for (const move of moves.filter(isCompilable)) {
    let n = 0;
    while (named.has(`${n}${move.signature}`)) n++;
    named.set(`${n}${move.signature}`, move);
  }
  return named;
}

/** A read whose output an act goes on to use is no exploration, even if the model sometimes knew the answer. */
function feeds(move: MaskedStep, { moves, trace }: Run): boolean {
  const later = moves
    .slice(moves.indexOf(move) + 1)
    .filter(({ role }) => role === 'act')
    .flatMap(valuesOf);
  return later.some((value) => move.output?.includes(value) && !trace.episode.request.includes(value));
}

/** Nor is a look on which the model may have decided whether to act. */
function decides(move: MaskedStep, { moves }: Run): boolean {
  return (
    !isOrientation(move) && moves.some(({ role, step }) => role === 'act' && step.round > move.step.round)
  );
}

function patternOf(runs: Run[]): Pattern {
  const named = runs.map(({ moves }) => numbered(moves));
  const belongs = new Set(
    [
      ...groupBy(
        named.flatMap((each, i) => [...each].map(([name, move]) => ({ name, move, run: runs[i] as Run }))),
        ({ name }) => name,
      ),
    ]
      .filter(
        ([, all]) =>
          isMost(all.length, runs.length) ||
          (all.length >= FEWEST_EPISODES &&
            all.length * 2 > runs.length &&
            all.every(({ move, run }) => feeds(move, run) || decides(move, run))),
      )
      .map(([name]) => name),
  );
  const orders = named
    .map((each) => [...each.keys()].filter((name) => belongs.has(name)))
    .filter((names) => names.length === belongs.size);
  const order =
    commonest(orders.map((names) => names.join('\n')).reverse())
      ?.item.split('\n')
      .filter(Boolean) ?? [];
  const examples = runs.flatMap(({ trace, moves, after }, i): Example[] => {
    const core = order.flatMap((name) => named[i]?.get(name) ?? []);
    const rest = [...moves.slice(Math.max(...core.map((move) => moves.indexOf(move) + 1), 0)), ...after];
    const extras = moves.filter((move) => !core.includes(move));
    return core.length === order.length ? [{ trace, core, extras, later: rest.flatMap(valuesOf) }] : [];
  });
  // Reading on after the core, each time something else, is improvising too.
  const readsOn = ({ core, extras }: Example) =>
    extras.some(({ role, step }) => role === 'read' && core.every((move) => move.step.round < step.round));
  return {
    examples,
    handsOver: runs.some((run) => run.handsOver) || examples.filter(readsOn).length * 2 > examples.length,
  };
}

/** "Add a customer" and "add a vendor" stay apart when skills tell them apart, however alike their steps. */
function apartBySkill(runs: Run[]): Run[][] {
  const skillOf = ({ trace }: Run) =>
    trace.episode.skills
      .filter(({ via }) => via !== 'carried')
      .map(({ name }) => name)
      .sort()
      .join();
  const bySkill = [...groupBy(runs, skillOf)];
  const large = bySkill
    .filter(([skill, some]) => skill !== '' && some.length >= FEWEST_EPISODES)
    .map(([, some]) => some);
  const valuesIn = (some: Run[]) =>
    new Set(
      some
        .map(({ moves }) => moves.flatMap(valuesOf))
        .reduce((a, b) => a.filter((value) => b.includes(value))),
    );
  const [first, second] = large.map(valuesIn);
  const tellsApart =
    first &&
    second &&
    [...first].some((value) => !second.has(value)) &&
    [...second].some((value) => !first.has(value));
  return tellsApart ? large : [runs];
}

/** A run that recorded no folder (cron, chat) goes with the folder that most others ran in. */
function apartByFolder(runs: Run[]): Run[][] {
  const usual = commonest(runs.flatMap(({ trace }) => trace.episode.cwd ?? []))?.item;
  return [...groupBy(runs, ({ trace }) => trace.episode.cwd ?? usual).values()];
}

/** Episodes that did the same things, exploration aside. */
export function patternsIn(masked: Map<Trace, MaskedStep[]>): Pattern[] {
  const support = groupBy(
    [...masked.values()].flatMap((moves) => [...new Set(moves.map(({ signature }) => signature))]),
    (signature) => signature,
  );
  const recurs = (move: MaskedStep) =>
    isCompilable(move) && (support.get(move.signature)?.length ?? 0) >= FEWEST_EPISODES;
  const runs = [...masked].map(([trace, moves]) => runOf(trace, moves, recurs));
  return [...groupBy(runs, ({ key }) => key).values()]
    .flatMap(apartBySkill)
    .flatMap(apartByFolder)
    .filter((some) => some.length >= FEWEST_EPISODES)
    .map(patternOf)
    .filter(({ examples }) => examples.length >= FEWEST_EPISODES);
}
