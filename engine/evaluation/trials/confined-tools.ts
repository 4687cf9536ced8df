import { homedir } from 'node:os';
import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Step } from '../../../shared/episode.ts';
import type { TrialRun } from '../../../shared/evaluation.ts';
import { isKind, isShellCall } from '../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../shared/reflex/steps.ts';
import type { Recorded } from '../../../shared/suite.ts';
import type { ToolRunner } from '../../hermes/player.ts';
import { toolResultOf } from '../../hermes/tool-results.ts';
import { runInSandbox } from '../../reflexes/verify/dry-run/tools.ts';
import { localPath } from '../../reflexes/folder.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';

export type TrialStep = Step & { by: TrialRun['steps'][number]['by'] };

interface Setting {
  sandbox: Sandbox;
  cwd: string;
  recorded: Recorded[];
  homePath: string;
  moved: [real: string, standIn: string][];
}

export interface Done {
  steps: TrialStep[];
  /** The shell that skills ran as they loaded. */
  loading: string[];
}

/** Hermes's shell keeps its folder between commands; each of the sandbox's is a new process. */
const KEEP_FOLDER = `trap 'pwd > "$TMPDIR/.folder"' EXIT; `;
const RESUME_FOLDER = `[ -f "$TMPDIR/.folder" ] && cd "$(cat "$TMPDIR/.folder")"; `;

/** A skill that names its scripts by their installed path must get the version on trial. */
function withStandIns(text: string, { homePath, moved }: Setting): string {
  const spellings = (real: string): string[] => [
    real,
    ...['~', '$HOME', '${HOME}'].map((home) => `${home}/${relative(homedir(), real)}`),
    ...['$HERMES_HOME', '${HERMES_HOME}'].map((home) => `${home}/${relative(homePath, real)}`),
  ];
  return moved
    .flatMap(([real, standIn]) => spellings(real).map((spelling) => [spelling, standIn] as const))
    .reduce((result, [spelling, standIn]) => result.replaceAll(spelling, () => standIn), text);
}

function redirected({ tool, args }: ToolCall, setting: Setting): ToolCall {
  const entries = Object.entries(args).map(([name, value]) => [
    name,
    typeof value === 'string' && name !== 'content' ? withStandIns(value, setting) : value,
  ]);
  const next: ToolCall['args'] = Object.fromEntries(entries);
  if (isShellCall({ tool }) && typeof next.command === 'string')
    next.command = `${next.workdir ? '' : RESUME_FOLDER}${KEEP_FOLDER}${next.command}`;
  return { tool, args: next };
}

async function searchFiles({ sandbox, cwd }: Setting, args: ToolCall['args']): Promise<object> {
  const text = (name: string, usual: string): string =>
    (typeof args[name] === 'string' && args[name]) || usual;
  const [pattern, path] = [text('pattern', '*'), localPath(text('path', '.'), cwd)];
  const byName = args.target === 'files';
  const { output, exitCode } = await sandbox.run(
    byName
      ? ['find', path, '-type', 'f', '-name', pattern]
      : ['grep', '-rnIE', `--include=${text('file_glob', '*')}`, '-e', pattern, path],
  );
  if (exitCode > (byName ? 0 : 1)) return { error: output.slice(0, 500) };
  const lines = output.split('\n').filter(Boolean);
  return { total_count: lines.length, [byName ? 'files' : 'matches']: lines.slice(0, 50) };
}

async function answer(setting: Setting, call: ToolCall): Promise<[string, TrialStep['by']]> {
  const recording = setting.recorded.find(
    ({ tool, args = {} }) =>
      tool === call.tool &&
      Object.entries(args).every(([name, value]) => isDeepStrictEqual(call.args[name], value)),
  );
  if (recording)
    return [
      typeof recording.result === 'string' ? recording.result : JSON.stringify(recording.result),
      'recording',
    ];
  if (Object.values(call.args).some((value) => typeof value === 'string' && value.includes('\0')))
    return [JSON.stringify({ error: 'An argument holds a null character.' }), 'refused'];
  const own = redirected(call, setting);
  const fields = isKind(call, 'find')
    ? await searchFiles(setting, own.args)
    : (await runInSandbox(setting.sandbox, own, setting.cwd))?.fields;
  if (fields) return [JSON.stringify(fields), 'sandbox'];
  return [
    JSON.stringify({ error: `This call of ${call.tool} is not available here, and was not run.` }),
    'refused',
  ];
}

/** Every call is answered from a recording, played in the sandbox, or refused; `done` collects them. */
export function confinedTools(setting: Setting, { steps, loading }: Done): ToolRunner {
  const note = (call: ToolCall, content: string, by: TrialStep['by']): void => {
    const [round, result] = [steps.length, toolResultOf(content)];
    steps.push({
      ...call,
      call_id: String(round),
      exact: true,
      round,
      said: '',
      result,
      duration_ms: null,
      by,
    });
  };
  return {
    note,
    async call(tool, args) {
      const [content, by] = await answer(setting, { tool, args });
      note({ tool, args }, content, by);
      return content;
    },
    async shell(command, cwd) {
      loading.push(command);
      if (command.includes('\0')) return '';
      const { output } = await setting.sandbox.run([
        'bash',
        '--norc',
        '-c',
        'cd "$1" && eval "$2"',
        'skill',
        cwd ?? setting.cwd,
        withStandIns(command, setting),
      ]);
      return output.trimEnd().slice(0, 4000);
    },
  };
}
