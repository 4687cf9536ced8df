import type { Episode, Step } from '../../../shared/episode.ts';
import { isKind } from '../../../shared/hermes/tools.ts';
import { declaredFailure } from '../../hermes/notices.ts';
import { bareSkillName } from '../../hermes/skill-names.ts';
import { excerpt } from '../command.ts';
import { mistakeIn } from '../wording/reply.ts';
import { ramp, type Signal } from './signal.ts';

/** The step of `turn` that rewrote a skill which `episode` used. */
function patchIn(turn: Episode | undefined, episode: Episode): Step | undefined {
  return turn?.steps.find(
    ({ tool, args: { action, name } }) =>
      isKind({ tool }, 'manage_skill') &&
      (action === 'patch' || action === 'edit') &&
      episode.skills.some((skill) => bareSkillName(skill.name) === bareSkillName(String(name))),
  );
}

export const agentSignals: Signal[] = [
  {
    code: 'declared_failure',
    label: 'The agent had Hermes record the run as failed',
    weight: -6,
    find: ({ episode: { kind, reply } }) => {
      const cause = kind === 'cron' ? declaredFailure(reply ?? '') : null;
      if (cause === null) return null;
      return { detail: `The agent marked the run as failed${cause ? `: “${excerpt(cause)}”` : '.'}` };
    },
  },
  {
    code: 'admission',
    label: 'The agent said that it failed',
    weight: -3.2,
    find: ({ admission }) => {
      if (admission?.kind !== 'failed') return null;
      return { detail: `The agent said: “${excerpt(admission.words)}”`, strength: admission.strength };
    },
  },
  {
    code: 'declined',
    label: 'The agent declined the request',
    weight: 0,
    find: ({ admission }) =>
      admission?.kind === 'declined'
        ? { detail: `The agent declined, perhaps rightly: “${excerpt(admission.words)}”` }
        : null,
  },
  {
    code: 'apology',
    label: 'The agent owned a mistake in the next turn',
    weight: -3.2,
    disputes: true,
    find: ({ next, reaction, work }) => {
      if (!next) return null;
      const [first, last] = [mistakeIn(next.steps[0]?.said ?? ''), mistakeIn(next.reply ?? '')];
      const { words, chance } = first.chance > last.chance ? first : last;
      // An agent also says sorry, or that the person is right, out of mere courtesy.
      const strength = ramp(chance + (work.length > 0 ? (reaction?.objection.chance ?? 0) : 0), 0.2, 0.85);
      const detail = `Told “${excerpt(next.request, 100)}”, the agent said: “${excerpt(words, 100)}”`;
      return chance >= 0.3 && strength >= 0.3 ? { detail, strength } : null;
    },
  },
  {
    code: 'skill_patched',
    label: 'The skill was patched right after',
    weight: -2,
    find: ({ episode, next }) => {
      // An agent often notes what it has just learned, even when all went well.
      const own = patchIn(episode, episode);
      if (own)
        return { detail: `The agent then patched ${String(own.args.name)}.`, step: own, strength: 0.3 };
      const later = patchIn(next, episode);
      return later ? { detail: `${String(later.args.name)} was patched in the next turn.` } : null;
    },
  },
];
