import { posix } from 'node:path';
import type { Episode, Step } from '../../../../shared/episode.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { isShellCall } from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { type RecordedWork, recordingOf } from '../../../steps/recording.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import { sameWork, type StepWork, workOf } from '../../../steps/work.ts';
import { piecesOf, wholeValue } from '../branches/pieces.ts';
import { commonest, MOST } from '../compiling/counting.ts';

/** One thing that a job's runs do as a rule, with the call that each run made for it. */
export interface Usual {
  calls: Map<Episode, ToolCall>;
  /** The model does it in ways too different for one step to stand for them. */
  improvised: boolean;
}

interface Done extends RecordedWork {
  episode: Episode;
  /** Its place among its run's work. */
  order: number;
}

/** A step that the prompt names belongs from this share of the runs, and any other from `MOST`. */
const NAMED = 0.5;
/** A program that this share of the runs call belongs, however they call it. */
const NEARLY_ALL = 0.9;
/** One way of looking may stand for the others from this share of them. */
const COMMON_WAY = 0.2;
/** Two steps stay one call where this share of the runs joined them, and their outputs cannot be told apart. */
const JOINED = 0.4;

const withoutFigures = (text: string): string =>
  piecesOf(text.slice(0, 2000))
    .map((piece) =>
      piece.kind === 'text' || !/\d/.test(piece.text) ? piece.text : piece.text.replace(/[^/]*\d[^/]*/g, '#'),
    )
    .join('');

const programOf = ({ terms }: StepWork): string => posix.basename(terms[0]?.text ?? '').replace('\0', '');

/** The program, and the word after it if that is a subcommand. */
function familyOf(work: StepWork): string {
  const next = work.terms[1];
  return `${programOf(work)} ${next?.kind === 'word' && /^[a-z][a-z-]*$/.test(next.text) ? next.text : ''}`;
}

/** Classes of work, each with at most one member from a run: doing it a second time is a class of its own. */
function classesOf(done: Done[], keyOf: (work: StepWork) => string): Done[][] {
  const times = new Map<string, number>();
  const nth = (each: Done): string => {
    const key = `${each.episode.id} ${keyOf(each.work)}`;
    times.set(key, (times.get(key) ?? 0) + 1);
    return `${times.get(key)} ${keyOf(each.work)}`;
  };
  return [...groupBy(done, nth).values()];
}

/** Names each work after the commonest that does the same, figures aside. */
function likeWork(done: Done[]): (work: StepWork) => string {
  const ways = [...groupBy(done, ({ work }) => work.key).values()].sort((a, b) => b.length - a.length);
  const leaders = ways.slice(0, 12).flatMap(([first]) => first?.work ?? []);
  const names = new Map(
    [...new Set(done.map(({ work }) => work.key))].map((key) => [key, withoutFigures(key)]),
  );
  return (work) => names.get((leaders.find((leader) => sameWork(leader, work)) ?? work).key) ?? '';
}

function usualWork(runs: Episode[], prompt: string): { done: Done[]; improvised: boolean }[] {
  const done = runs.flatMap((episode) =>
    recordingOf(episode.steps, episode.cwd)
      .rest()
      .filter(({ work }) => !isHousekeeping(work.call))
      .map((each, order): Done => ({ ...each, episode, order })),
  );
  const belongs = (members: Done[], unnamed: number): boolean => {
    const isNamed = new RegExp(wholeValue(programOf((members[0] as Done).work))).test(
      prompt.replaceAll('/', ' '),
    );
    return members.length >= runs.length * (isNamed ? NAMED : unnamed);
  };
  const keyOf = likeWork(done);
  const classes = classesOf(done, keyOf);
  const isRerun = (members: Done[]): boolean =>
    members.some((each) =>
      done.some(
        (other) =>
          other.episode === each.episode &&
          other.order < each.order &&
          familyOf(other.work) === familyOf(each.work),
      ),
    );
  // That the prompt names a program does not make every further call of it a step.
  const steady = classes.filter(
    (members) => members.length >= runs.length * MOST || (belongs(members, MOST) && !isRerun(members)),
  );
  const families = new Set(steady.map(([first]) => first && familyOf(first.work)));
  const varied = [...groupBy(done, ({ work }) => familyOf(work))]
    .filter(([family]) => !families.has(family))
    .map(([, members]) =>
      [...groupBy(members, (each) => each.episode).values()].map(([first]) => first as Done),
    )
    .filter((members) => belongs(members, NEARLY_ALL))
    .map((members) => {
      const [way = []] = classesOf(members, keyOf).sort((a, b) => b.length - a.length);
      const stands =
        way.length >= members.length * COMMON_WAY && members.every(({ work }) => onlyLooks(work.call));
      return { done: stands ? way : members, improvised: !stands };
    });
  const place = (members: Done[]): number =>
    members.reduce((sum, each) => sum + each.order, 0) / members.length;
  return [...steady.map((members) => ({ done: members, improvised: false })), ...varied].sort(
    (a, b) => place(a.done) - place(b.done),
  );
}

const stepOf = ({ episode, step }: Done): Step => episode.steps[step] as Step;

function isJoined(earlier: Done[], later: Done[]): boolean {
  const joined = later.filter(
    (each) => each.result === undefined && earlier.some((other) => stepOf(other) === stepOf(each)),
  );
  return joined.length >= later.length * JOINED;
}

/** Each run's call, in the commonest wording for its work, with the longest time that the model allowed it. */
function callsFor([first = [], ...joined]: Done[][]): Usual['calls'] {
  const own = first.flatMap((each): [Episode, ToolCall][] => {
    if (!stepOf(each).exact) return [];
    if (joined.length === 0) return [[each.episode, each.work.call]];
    const {
      tool,
      args: { timeout: _timeout, ...args },
    } = stepOf(each);
    return workOf({ tool, args }).length === joined.length + 1 ? [[each.episode, { tool, args }]] : [];
  });
  const wording = commonest(own.map(([, call]) => JSON.stringify(call)))?.item;
  const usual = own.find(([, call]) => JSON.stringify(call) === wording)?.[1];
  const timeouts = first.map((each) => stepOf(each).args.timeout).filter((each) => typeof each === 'number');
  const timeout =
    usual && isShellCall(usual) && timeouts.length >= first.length / 4
      ? { timeout: Math.max(...timeouts) }
      : {};
  return new Map(
    own.map(([episode, call]) => {
      const { tool, args } = usual && recordingOf(episode.steps, episode.cwd).skip(usual) ? usual : call;
      return [episode, { tool, args: { ...args, ...timeout } }];
    }),
  );
}

/** What nearly all of these runs did, in order, however the model worded it and whatever else it looked at. */
export function usualStepsOf(runs: Episode[], prompt: string): Usual[] {
  const calls: { works: Done[][]; improvised: boolean }[] = [];
  for (const { done, improvised } of usualWork(runs, prompt)) {
    const last = calls.at(-1);
    if (last && isJoined(last.works.at(-1) ?? [], done)) {
      last.works.push(done);
      last.improvised ||= improvised;
    } else calls.push({ works: [done], improvised });
  }
  return calls.map(({ works, improvised }) => ({ calls: callsFor(works), improvised }));
}
