import type { Episode, SkillLoad, Step } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import { commandsInText, type Invoked, isToolbox, tracesOf } from '../episodes/traces.ts';
import { classifyErrors } from '../outcomes/step-errors.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';

/** A loaded skill with what it tells the model to run. `text` is empty where no transcript holds it. */
export interface Instructions extends Pick<SkillLoad, 'name' | 'via'> {
  text: string;
  commands: Invoked[];
}

export const instructionsIn = (text: string): Pick<Instructions, 'text' | 'commands'> => ({
  text,
  commands: commandsInText(text),
});

/** Whether a step runs a program, calls a tool or touches a folder that the skill names. */
function follows(step: Step, { name, text, commands }: Instructions): boolean {
  const traces = tracesOf([step]);
  const words = traces.mentions.split(/[^\w-]+/);
  return (
    traces.mentions.includes(`/${name}/`) ||
    traces.tools.some((tool) => text.includes(tool)) ||
    commands.some(({ program, action }) =>
      isToolbox(program)
        ? traces.commands.some((ran) => ran.program === program && ran.action === action)
        : traces.commands.some((ran) => ran.program === program) || words.includes(program),
    )
  );
}

const SCRIPTS = ['sh', 'py', 'js', 'mjs', 'rb'];

/** A word in backticks may be anything; one with a subcommand, or a script, is meant to be run. */
const prescribes = ({ commands, text }: Instructions): boolean =>
  commands.some(
    ({ program, action }) => action !== '' || SCRIPTS.some((ending) => text.includes(`${program}.${ending}`)),
  );

/** The work that was done with a skill in the model's context. */
function workUnder({ steps }: Episode, { name, via }: Instructions): Step[] {
  const views = steps.filter((step) => isKind(step, 'view_skill'));
  // The agent may have typed the skill's folder, which need not be its name.
  const view = views.find(({ args }) => String(args.name).split(/[/:]/).at(-1) === name) ?? views[0];
  const start = via === 'skill_view' && view ? steps.indexOf(view) : 0;
  return steps.slice(start).filter((step) => !isHousekeeping(step));
}

/**
 * - `answerable`: the outcome, and any error, count for it.
 * - `elsewhere`: it had a part, but the error was in other work.
 * - `none`: it had no part, so the episode counts neither way.
 */
export type Part = 'answerable' | 'elsewhere' | 'none';

/** Each skill's part in an episode. In doubt it is answerable, so that a failing skill does not go unseen. */
export function partsIn(episode: Episode, outcome: OutcomeKind, skills: Instructions[]): Part[] {
  const work = episode.steps.filter((step) => !isHousekeeping(step));
  const { standing, recovered, bypassed } = classifyErrors(episode.steps, episode.request);
  const errors = (outcome === 'failure' ? standing : [...recovered, ...bypassed])
    .map(({ step }) => step)
    .filter((step) => roleOf(step) !== 'looks');
  const shares = skills.map((skill) => {
    const under = workUnder(episode, skill);
    return { skill, under, own: under.filter((step) => follows(step, skill)) };
  });
  const anyFollowed = shares.some(({ own }) => own.length > 0);
  const owned = errors.some((step) => shares.some(({ own }) => own.includes(step)));
  return shares.map(({ skill, under, own }): Part => {
    if (work.length > 0 && under.length === 0 && errors.length > 0) return 'none';
    // A skill that was asked for is not let off because the model ignored it, unless another did the work.
    const otherWork =
      anyFollowed ||
      (skill.via === 'skill_view' &&
        tracesOf(under.filter((step) => roleOf(step) === 'acts')).commands.length > 0);
    if (own.length === 0 && prescribes(skill) && otherWork) return 'none';
    const met = errors.some((step) => (owned ? own : under).includes(step));
    return errors.length === 0 || met ? 'answerable' : 'elsewhere';
  });
}
