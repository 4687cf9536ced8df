import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { commandOf, pathsOf, toolFor, toolsOf } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { readConfig } from '../hermes/config.ts';
import { SKILLS_FOLDER } from '../hermes/layout.ts';
import { kindsOfProgram } from '../steps/program-effects.ts';
import { localPath } from '../reflexes/folder.ts';
import { parseShell } from '../steps/shell.ts';
import { isInterpreter, isShell, programName, programPlaces, scriptOf } from '../steps/programs.ts';
import type { Desk } from '../store/desk.ts';

export const GUARDED_TOOLS = toolsOf('write', 'edit', 'shell');

const TURNED_AWAY = `Reflex Desk: changes to skills are reviewed first, so this write was not made. Use ${toolFor('manage_skill')}, which puts the change before the operator.`;

/** These only read all their paths but the last. */
const COPIERS = new Set(['cp', 'rsync', 'scp', 'install', 'ln']);

function operands([program = '', ...args]: string[]): string[] {
  const name = programName(program);
  // A skill's own script may be run, whatever it is called.
  const isScript = isInterpreter(program) || (/[\\/]/.test(program) && !/^\/(usr\/)?s?bin\//.test(program));
  if (isScript || !kindsOfProgram(name, args).some((kind) => kind === 'writes' || kind === 'destroys'))
    return [];
  const words = args.filter((word) => !word.startsWith('-')).map((word) => word.replace(/^of=/, ''));
  return COPIERS.has(name) ? words.slice(-1) : words;
}

function writtenByShell(source: string, start: string): string[] {
  let cwd = start;
  return parseShell(source).commands.flatMap(({ words, redirects }) => {
    const argv = words.map(({ value }) => value);
    if (argv[0] === 'cd' || argv[0] === 'pushd') cwd = localPath(argv[1] ?? '~', cwd);
    const redirected = redirects.filter(
      ({ operator, target }) => operator.includes('>') && !/^(\d+|-)$/.test(target.value),
    );
    const named = programPlaces(argv).flatMap((at) => {
      const own = argv.slice(at);
      const script = isShell(own[0] ?? '') ? scriptOf(own) : null;
      return script?.inline ? writtenByShell(own[script.at] ?? '', cwd) : operands(own);
    });
    return [...redirected.map(({ target }) => target.value), ...named].map((path) => localPath(path, cwd));
  });
}

function writtenBy(call: ToolCall, cwd: string, home: string): string[] {
  const [command, { workdir }] = [commandOf(call), call.args];
  if (command === null) return pathsOf(call).map((path) => localPath(path.trim(), cwd));
  return writtenByShell(
    command.replace(/\$HERMES_HOME\b|\$\{HERMES_HOME\}/g, () => home),
    localPath(typeof workdir === 'string' ? workdir : '', cwd),
  );
}

/** Through any links, for a file that may not exist yet. */
function followed(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(followed(dirname(path)), basename(path));
}

function isWithin(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return !/^\.\.($|[\\/])/.test(rest) && !isAbsolute(rest);
}

/**
 * What to tell the model when a call plainly writes to a skill, or null. It reads the call's text, so it is no
 * boundary: a write that it misses still shows in the inbox, as a change that nobody reviewed.
 */
export function refuseSkillWrite(desk: Desk, call: ToolCall, cwd: string | null): string | null {
  const home = desk.home.path;
  const roots = [join(home, SKILLS_FOLDER), ...readConfig(home).externalDirs].flatMap((root) => [
    root,
    followed(root),
  ]);
  const paths = writtenBy(call, cwd ?? localPath('~'), home).flatMap((path) => [path, followed(path)]);
  return paths.some((path) => roots.some((root) => isWithin(root, path))) ? TURNED_AWAY : null;
}
