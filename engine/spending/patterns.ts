import type { Episode, SkillLoad, Step } from '../../shared/episode.ts';
import { groupBy } from '../../shared/group-by.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import { sum } from '../../shared/sum.ts';
import type { Waste } from '../../shared/waste.ts';
import { median } from '../confidence/statistics.ts';
import { commandsInText, tracesOf } from '../episodes/traces.ts';
import { exitCodeOf, outputOf } from '../hermes/tool-output.ts';
import { meansSilence } from '../hermes/turn.ts';
import { usualStepsOf } from '../reflexes/learn/jobs/routine.ts';
import { plainlyChanges } from '../steps/effects.ts';
import { recordingOf } from '../steps/recording.ts';
import { isHousekeeping } from '../steps/role.ts';

/** A way in which some runs of one job wasted tokens. It holds no text of theirs. */
export interface WastePattern {
  kind: Waste['kind'];
  /** How many runs show it; for `too_frequent`, how many saw the same as the run before. */
  runs: number;
  /** The part of all the runs' tokens that it took. */
  share: number;
  episodes: string[];
  skill?: string;
  /** The model loads the skill by its own choice. */
  chosen?: boolean;
  /** For `too_frequent`, the usual minutes from one of the runs to the next. */
  gap?: number;
}

/** Fewer runs than this show no habit. */
const FEWEST_RUNS = 5;
const LEAST_SILENT_SHARE = 0.3;
/** An output that changes in one run of ten, or less, is polled too often. */
const MOST_CHANGES = 0.1;
const FEWEST_POLLS = 40;
const EVIDENCE = 20;
const CHARACTERS_PER_TOKEN = 4;

interface Run {
  episode: Episode;
  tokens: number;
  /** What its script and its usual steps gave; null where it left one out. */
  outputs: string[] | null;
  /** A usual step plainly changes something, so the job is no poll. */
  acts: boolean;
  silent: boolean;
  /** The steps that are not the job's usual ones. */
  unusual: Step[];
  /** The last thing that it looked at as usual was empty. */
  foundNothing: boolean;
  /** It did the usual work and no more. */
  routine: boolean;
  /** The model's first reply after an empty output, if it went on only to look around. */
  dugFrom: number | null;
}

function runsOf(episodes: Episode[]): Run[] {
  const usual = usualStepsOf(episodes, episodes.at(-1)?.request ?? '');
  return episodes.map((episode) => {
    const { steps, inputs } = episode;
    const recording = recordingOf(steps, episode.cwd);
    const done = usual.map(({ calls }) => {
      const call = calls.get(episode);
      const { result, used = [] } = (call && recording.answer(call)) ?? {};
      if (!call || !result) return null;
      const output = outputOf(call.tool, result);
      const round = (steps[used.at(-1) ?? 0] as Step).round;
      // A step that writes has no news to print.
      const isEmpty = output === '' && exitCodeOf(result) === 0 && !plainlyChanges(call);
      return { call, output, round, isEmpty };
    });
    const given = inputs.filter(({ name }) => name === 'script').map(({ output }) => output);
    const rounds = done.flatMap((step) => step?.round ?? []);
    const last = done.filter((step) => step?.round === Math.max(...rounds));
    const foundNothing = last.length > 0 ? last.every((step) => step?.isEmpty) : given.includes('');
    const emptyAt = foundNothing ? Math.max(-1, ...rounds) : undefined;
    const unusual = recording
      .rest()
      .map(({ step }) => steps[step] as Step)
      .filter((step) => !isHousekeeping(step));
    const extra = unusual.filter(({ round }) => emptyAt !== undefined && round > emptyAt);
    return {
      episode,
      tokens: episode.tokens ?? 0,
      outputs: done.includes(null) ? null : [...given, ...done.map((step) => step?.output ?? '')],
      acts: done.some((step) => step && plainlyChanges(step.call)),
      silent: meansSilence(episode.reply ?? ''),
      unusual,
      foundNothing,
      routine: done.length > 0 && !done.includes(null) && unusual.length === 0,
      dugFrom: extra.some(plainlyChanges) ? null : (extra[0]?.round ?? null),
    };
  });
}

/** Each run that shows a pattern, with the tokens that it lost. */
type Losses = [Run, number][];

/** A run that did work of its own choosing, and only kept quiet about it, was not called for nothing. */
function silence(runs: Run[]): Losses {
  const silent = runs.filter((run) => run.silent && !run.unusual.some(plainlyChanges));
  return silent.length < runs.length * LEAST_SILENT_SHARE ? [] : silent.map((run) => [run, run.tokens]);
}

/** Digging costs what the run took beyond a plain one or, where there is none, the model calls that it added. */
function digging(runs: Run[]): Losses {
  const plain = runs.filter(({ dugFrom }) => dugFrom === null).map(({ tokens }) => tokens);
  const usual = median(plain);
  // Where runs always go on, and then report, going on is the job's work.
  const mayStop = runs.filter((run) => run.foundNothing && run.unusual.length === 0).length >= FEWEST_RUNS;
  return runs.flatMap((run): Losses => {
    const { dugFrom, tokens, episode } = run;
    if (dugFrom === null || !(run.silent || mayStop)) return [];
    const needed = plain.length >= FEWEST_RUNS ? usual : (tokens * (dugFrom + 1)) / episode.api_calls;
    return [[run, Math.max(0, tokens - needed)]];
  });
}

/** The time at which a poll ran is no news. */
const CLOCK = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?|\d\d?:\d\d(?::\d\d)?/g;

function repeats(runs: Run[]): Losses {
  const polls = runs.filter(({ outputs }) => outputs?.length);
  if (polls.length < Math.max(FEWEST_POLLS, runs.length / 2) || runs.some(({ acts }) => acts)) return [];
  const seen = polls.map(({ outputs }) => JSON.stringify(outputs).replace(CLOCK, ''));
  // A run that looked elsewhere too may have found its news there.
  const isNoNews = ({ silent, unusual }: Run): boolean =>
    unusual.length === 0 || (silent && !unusual.some(plainlyChanges));
  const same = polls.filter((run, at) => seen[at] === seen[at - 1] && isNoNews(run));
  return polls.length - same.length > polls.length * MOST_CHANGES ? [] : same.map((run) => [run, run.tokens]);
}

function usualGap(runs: Run[]): number {
  const times = runs.map(({ episode }) => Date.parse(episode.at));
  return median(times.slice(1).map((at, before) => at - (times[before] as number))) / 60_000;
}

const CODE = /```([^\n`]*)\n([^`]*)```|`([^`\n]+)`/g;
const SHELLS = /^(ba|z)?sh|^shell|^console/;
/** A path to run, or a program with a flag, a path or an address. */
const PLAINLY_A_COMMAND = /^[.~]?\/\S|^[a-z][\w.-]* (.* )?(--?[a-z]|\S*\w\/\w|\S+\.(sh|py|js)\b)/m;

/** A guide to wording sets words, templates and tools' names as code too, and none of those is a command. */
function givesCommands(text: string): boolean {
  return [...text.matchAll(CODE)].some(
    ([code, language = '', block, span]) =>
      (SHELLS.test(language) || (!language && PLAINLY_A_COMMAND.test(block ?? span ?? ''))) &&
      commandsInText(code).length > 0,
  );
}

/** A skill that gives commands, none of which any run used. One that gives none may shape the wording, which cannot be seen. */
function isIgnored(name: string, text: string, episodes: Episode[]): boolean {
  const { commands, tools, opened, mentions } = tracesOf(episodes.flatMap(({ steps }) => steps));
  return (
    givesCommands(text) &&
    !commands.some(({ program }) => text.includes(program)) &&
    !tools.some((tool) => text.includes(tool)) &&
    !opened.includes(name) &&
    !mentions.includes(`/${name}/`)
  );
}

/** A loaded text is sent again with every later model call, and loading it by a call of its own adds one. */
function costOfLoading({ episode, tokens }: Run, { via }: SkillLoad, text: string): number {
  const { steps, api_calls } = episode;
  const round = via === 'skill_view' ? steps.find((step) => isKind(step, 'view_skill'))?.round : undefined;
  const alone = round !== undefined && steps.every((step) => step.round !== round || isHousekeeping(step));
  const sent = (text.length / CHARACTERS_PER_TOKEN) * (api_calls - 1 - (round ?? -1));
  return Math.min(tokens, sent + (alone ? tokens / api_calls : 0));
}

export type LoadedText = (load: SkillLoad) => string;

function idleSkills(
  runs: Run[],
  failed: Episode[],
  textOf: LoadedText,
): (Partial<WastePattern> & { losses: Losses })[] {
  // Runs that did the usual work with no skill of their choosing show that the model needs none for it.
  const unaided = groupBy(
    runs.filter(({ routine, episode }) => routine && episode.skills.every(({ via }) => via !== 'skill_view')),
    ({ silent }) => silent,
  );
  // One that kept silent shows nothing of what a report needs.
  const needsNone = ({ routine, silent }: Run): boolean =>
    routine && (unaided.get(silent)?.length ?? 0) >= Math.max(FEWEST_RUNS, runs.length / 10);
  const loads = runs.flatMap((run) => run.episode.skills.map((load) => ({ run, load })));
  return [...groupBy(loads, ({ load }) => load.name)].map(([skill, own]) => {
    const latest = own.at(-1)?.load as SkillLoad;
    const [text, chosen] = [textOf(latest), latest.via === 'skill_view'];
    // A skill may be there for the day that something breaks.
    const loaders = [...own.map(({ run }) => run.episode), ...failed];
    const idle = isIgnored(skill, text, loaders) ? own : own.filter(({ run }) => chosen && needsNone(run));
    return { skill, chosen, losses: idle.map(({ run, load }) => [run, costOfLoading(run, load, text)]) };
  });
}

/** `episodes` are runs of one prompt that the model answered, oldest first; those that `failed` waste nothing. */
export function wastePatterns(episodes: Episode[], failed: Episode[], textOf: LoadedText): WastePattern[] {
  const runs = runsOf(episodes);
  const total = sum(runs.map(({ tokens }) => tokens));
  const found = [
    { kind: 'silent_runs' as const, losses: silence(runs) },
    { kind: 'digging' as const, losses: digging(runs) },
    { kind: 'too_frequent' as const, losses: repeats(runs), gap: usualGap(runs) },
    ...idleSkills(runs, failed, textOf).map((each) => ({ ...each, kind: 'unused_skill' as const })),
  ];
  return found
    .filter(({ losses }) => losses.length >= FEWEST_RUNS && total > 0)
    .map(({ losses, ...rest }) => ({
      ...rest,
      runs: losses.length,
      share: sum(losses.map(([, lost]) => lost)) / total,
      episodes: losses.slice(-EVIDENCE).map(([{ episode }]) => episode.id),
    }));
}
