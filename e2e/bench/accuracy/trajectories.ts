import { keptStep } from '../../../engine/episodes/kept-text.ts';
import { toolResultOf } from '../../../engine/hermes/tool-results.ts';
import { judge } from '../../../engine/outcomes/judge.ts';
import type { Episode, Step } from '../../../shared/episode.ts';
import { episode } from '../../support/episode.ts';
import { dataSets, readJsonLines } from './data.ts';
import type { Figure, Section } from './section.ts';

interface Message {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[] | null;
}

interface Run {
  label: 'success' | 'failure';
  messages: Message[];
}

function argumentsOf(text: string): Step['args'] {
  try {
    return { ...(JSON.parse(text) as Step['args']) };
  } catch {
    return {};
  }
}

/** A run as the desk would keep it: an episode for each user message, a minute apart. */
function episodesOf({ messages }: Run): Episode[] {
  const episodes: Episode[] = [];
  for (const { role, content, tool_calls, tool_call_id } of messages) {
    const current = episodes.at(-1);
    if (role === 'user') {
      const at = new Date(episodes.length * 60_000).toISOString();
      episodes.push(episode(content ?? '', [], { at, reply: null, ending: 'no_reply' }));
    } else if (current && role === 'tool') {
      const step = current.steps.findLast(({ call_id }) => call_id === tool_call_id);
      if (step) Object.assign(step, keptStep({ ...step, result: toolResultOf(content ?? '') }, false));
    } else if (current && tool_calls?.length) {
      for (const { id, function: called } of tool_calls) {
        const args = argumentsOf(called.arguments);
        current.steps.push({
          call_id: id,
          tool: called.name,
          args,
          exact: true,
          round: 0,
          said: content ?? '',
          result: null,
          duration_ms: null,
        });
      }
    } else if (current && role === 'assistant') Object.assign(current, { reply: content, ending: 'replied' });
  }
  return episodes;
}

/** The baseline's reading of a result: a non-zero exit, an `error` field, or text that starts with "Error". */
function isToolError({ role, content }: Message): boolean {
  if (role !== 'tool') return false;
  const { fields, text } = toolResultOf(content ?? '');
  return fields
    ? Boolean(fields.exit_code || fields.error) || fields.success === false
    : /^error/i.test(text);
}

/** The chance that a success scores above a failure, ties counting half. */
function auroc(runs: Run[], score: (run: Run) => number): number {
  const scores = (label: Run['label']): number[] => runs.filter((run) => run.label === label).map(score);
  const [good, bad] = [scores('success'), scores('failure')];
  let wins = 0;
  for (const a of good) for (const b of bad) wins += a > b ? 1 : a === b ? 0.5 : 0;
  return wins / (good.length * bad.length);
}

function lowestProbability(run: Run): number {
  const episodes = episodesOf(run);
  return Math.min(...episodes.map((each, n) => judge(each, episodes.slice(n + 1)).probability));
}

const signed = (value: number): string => `${value < 0 ? '' : '+'}${value.toFixed(3)}`;

export const trajectories: Section = {
  title: 'Trajectories: AUROC of the lowest probability, against "any tool error means failure"',
  run({ data }) {
    const sets = dataSets(data, 'traj-').map(({ name, path }) => {
      const runs = readJsonLines<Run>(path);
      const [ours, baseline] = [
        auroc(runs, lowestProbability),
        auroc(runs, (run) => Number(!run.messages.some(isToolError))),
      ];
      return { name: `${name} (${runs.length} runs)`, ours, baseline, gain: ours - baseline };
    });
    if (sets.length === 0) return [];
    const mean = sets.reduce((sum, { gain }) => sum + gain, 0) / sets.length;
    return [
      ...sets.map(({ name, ours, baseline, gain }): Figure => {
        const value = `${ours.toFixed(3)} against ${baseline.toFixed(3)}: ${signed(gain)}`;
        return { name, value, target: '≥ -0.02', met: gain >= -0.02 };
      }),
      { name: 'mean gain', value: signed(mean), target: '≥ +0.03', met: mean >= 0.03 },
    ];
  },
};
