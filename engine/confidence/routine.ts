import type { Episode, Step } from '../../shared/episode.ts';
import { commandOf, isKind, isShellCall } from '../../shared/hermes/tools.ts';
import { countsByName } from './statistics.ts';

/** A step without its values: the tool, or for a command the program and its subcommand. */
function outlineOf(step: Step): string {
  const command = commandOf(step);
  if (command === null) return step.tool;
  const [program = '', next = ''] = command
    .replace(/^\s*cd \S+ && /, '')
    .trim()
    .split(/\s+/, 2);
  return /^[a-z][a-z-]+$/.test(next) ? `${program} ${next}` : program;
}

/** What an episode did, values aside. Loading the skill is no step. */
export function routineOf(episode: Episode): string {
  return episode.steps
    .filter((step) => !isKind(step, 'view_skill'))
    .map(outlineOf)
    .join(' → ');
}

/** The commonest routine, where it accounts for at least `share` of them. */
export function usualRoutine(routines: string[], share: number): { name: string; count: number } | null {
  const [usual] = countsByName(routines);
  return usual && usual.count >= routines.length * share ? usual : null;
}

export interface ShellRoutine {
  outline: string;
  commands: number;
  /** The successes that followed it, oldest first, and how many were looked at. */
  episodes: string[];
  out_of: number;
}

const FEWEST_REPEATS = 5;

/** Several shell commands that the model types out anew on most successful uses. */
export function shellRoutineOf(successes: Episode[]): ShellRoutine | null {
  const usual = usualRoutine(successes.map(routineOf), 0.6);
  const alike = successes.filter((episode) => routineOf(episode) === usual?.name);
  const steps = alike.at(-1)?.steps.filter((step) => !isKind(step, 'view_skill')) ?? [];
  const allShell = steps.length >= 2 && steps.every((step) => isShellCall(step) && step.exact);
  if (!usual || alike.length < FEWEST_REPEATS || !allShell) return null;
  return {
    outline: usual.name,
    commands: steps.length,
    episodes: alike.map(({ id }) => id),
    out_of: successes.length,
  };
}
