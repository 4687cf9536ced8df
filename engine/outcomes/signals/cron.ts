import type { Episode } from '../../../shared/episode.ts';
import { skippedSkillsIn } from '../../hermes/notices.ts';
import { meansSilence } from '../../hermes/turn.ts';
import { causeLine } from '../cause-line.ts';
import type { Signal, SignalContext } from './signal.ts';

/** The line that says why a job's script failed; null if it did not. */
export function scriptErrorOf({ inputs }: Episode): string | null {
  const script = inputs.find(({ failed }) => failed);
  return script ? (causeLine(script.output) ?? 'The script failed with no message') : null;
}

/** Names the skills if the reply does, as Hermes asks it to, or else those that seem `missing`. */
export function skippedSkillOf({ notices, reply }: Episode, missing: string[] = []): string | null {
  if (!notices.includes('skill_skipped')) return null;
  const names = skippedSkillsIn(reply ?? '') ?? missing.join(', ');
  return `Hermes could not find ${names ? `the skill ${names}` : 'one of its skills'}`;
}

export const OUT_OF_ITERATIONS = 'Hermes stopped it at the iteration limit';

/** A cron run that was given nothing, called nothing and said nothing shows no work. Any other needs no tool. */
export function isEmptyRun({ episode: { reply, inputs }, work }: SignalContext): boolean {
  return work.length === 0 && inputs.length === 0 && meansSilence(reply ?? '');
}

const noticed = (what: string | null): ReturnType<Signal['find']> => (what ? { detail: `${what}.` } : null);

/** Hermes records all of these runs as `ok`. */
export const cronSignals: Signal[] = [
  {
    code: 'script_error',
    label: "The job's script failed",
    weight: -6,
    find: ({ episode }) => {
      const cause = scriptErrorOf(episode);
      return cause ? { detail: `The job's script failed with “${cause}”.` } : null;
    },
  },
  {
    code: 'skill_skipped',
    label: "One of the job's skills was missing",
    weight: -6,
    find: ({ episode }) => noticed(skippedSkillOf(episode)),
  },
  {
    code: 'iteration_limit',
    label: 'The agent ran out of iterations',
    weight: -4,
    find: ({ episode }) => noticed(episode.notices.includes('iteration_limit') ? OUT_OF_ITERATIONS : null),
  },
  {
    code: 'left_out',
    label: "It left out work that the job's other runs do",
    // Alone it is only a doubt: there may have been nothing to do.
    weight: -2,
    find: ({ leftOut }) =>
      noticed(leftOut && `It left out \`${leftOut}\`, which nearly every run before it did`),
  },
];
