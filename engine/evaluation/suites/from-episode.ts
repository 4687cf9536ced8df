import type { Episode, Step } from '../../../shared/episode.ts';
import { commandOf, isShellCall } from '../../../shared/hermes/tools.ts';
import type { Outcome } from '../../../shared/outcome.ts';
import type { Case, Recorded } from '../../../shared/suite.ts';
import { stepFailure } from '../../outcomes/step-failure.ts';
import { isHousekeeping, roleOf } from '../../steps/role.ts';
import { whyNotSandboxed } from '../../hermes/played-tools.ts';
import { effectsOf } from '../../steps/effects.ts';

const MAX_RECORDED = 20;
const MAX_COMMANDS = 5;

const workOf = (episode: Episode): Step[] => episode.steps.filter((step) => !isHousekeeping(step));

function nameOf(request: string): string {
  return request
    .trim()
    .split(/\s+/)
    .slice(0, 8)
    .join(' ')
    .slice(0, 60)
    .replace(/\p{Cs}/gu, '');
}

/** When its folder is available, only what the sandbox cannot do is replayed. */
function recordingsOf(steps: Step[], hasFolder: boolean): Recorded[] {
  const needed = (step: Step): boolean =>
    !hasFolder ||
    whyNotSandboxed(step) !== null ||
    effectsOf(step).some(({ kind }) => kind === 'network' || kind === 'sends');
  const recordings = new Map<string, Recorded>();
  for (const { tool, args: all, result, exact } of steps.filter(needed)) {
    const args = isShellCall({ tool }) ? { command: all.command } : 'path' in all ? { path: all.path } : all;
    const call = JSON.stringify([tool, args]);
    if (!result || !exact || recordings.has(call) || !/^[\w-]{1,64}$/.test(tool)) continue;
    const fields =
      result.fields &&
      Object.fromEntries(Object.entries(result.fields).filter(([, value]) => value !== null));
    recordings.set(call, { tool, args, result: fields ?? result.text } as Recorded);
  }
  return [...recordings.values()].slice(0, MAX_RECORDED);
}

function expectedWork(episode: Episode): Case['expect'] {
  const worked = workOf(episode).filter((step) => !stepFailure(step));
  const acting = worked.filter((step) => roleOf(step) === 'acts');
  const steps = acting.length > 0 ? acting : worked;
  const commands = steps
    .filter(({ exact }) => exact)
    .flatMap((step) => commandOf(step) || [])
    .filter((command) => command.length <= 200);
  const tools = steps.filter((step) => !isShellCall(step) || commands.length === 0).map(({ tool }) => tool);
  return {
    ...(commands.length > 0 && { commands_run: [...new Set(commands)].slice(0, MAX_COMMANDS) }),
    ...(tools.length > 0 && { tools_called: [...new Set(tools)] }),
  };
}

interface Source {
  episode: Episode;
  outcome: Outcome | null;
  skill: string;
  /** The episode's folder, if this machine has it. */
  folder: string | undefined;
  /** An episode in which the same request succeeded. */
  success?: Episode;
}

/** A success must be repeated; a failure must not. */
export function caseFrom({ episode, outcome, skill, folder, success }: Source): Case {
  const failed = outcome?.outcome === 'failure';
  const example = failed ? success : episode;
  const errors = workOf(episode).filter((step) => stepFailure(step)).length;
  const via = episode.skills.find(({ name }) => name === skill)?.via;
  const preload = via !== undefined && via !== 'skill_view';
  const recorded = recordingsOf(
    [...(failed && success ? workOf(success) : []), ...workOf(episode)],
    folder !== undefined,
  );
  const fault = outcome?.evidence[0]?.detail ?? 'it failed';
  return {
    name: nameOf(episode.request),
    request: episode.request,
    episode: episode.id,
    ...(preload && { preload }),
    ...(folder && { folder }),
    expect: {
      ...(!preload && { skill_loaded: true }),
      ...(example && expectedWork(example)),
      max_errors: failed ? 0 : errors,
      max_tool_calls: Math.min(1000, 2 * (example ?? episode).steps.length + 4),
      ...(!example && {
        rubric: `The request is carried out, without this fault of an earlier attempt: ${fault}`,
      }),
    },
    ...(recorded.length > 0 && { recorded }),
  };
}

/** A request that sounds like the skill's work and was done well without it. */
export function lookAlikeFrom(episode: Episode): Case {
  const recorded = recordingsOf(workOf(episode), false);
  return {
    name: `not for ${nameOf(episode.request)}`,
    request: episode.request,
    episode: episode.id,
    expect: { skill_loaded: false },
    ...(recorded.length > 0 && { recorded }),
  };
}
