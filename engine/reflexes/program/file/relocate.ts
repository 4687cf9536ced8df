import { argumentFor } from '../../../../shared/hermes/tools.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { parseShell } from '../../../steps/shell.ts';

function relativeTo(folder: string, path: string): string {
  if (path === folder) return '.';
  return path.startsWith(`${folder}/`) ? `./${path.slice(folder.length + 1)}` : path;
}

function relativeCommand(folder: string, command: string): string {
  const { commands } = parseShell(command);
  // After a `cd`, a relative path would mean another file.
  if (commands.slice(1).some(({ words }) => words[0]?.value === 'cd')) return command;
  const all = commands.flatMap(({ words, redirects }) => [
    ...words,
    ...redirects.map(({ target }) => target),
  ]);
  const [first, second] = all;
  if (first?.value === 'cd' && second?.value !== folder) return command;
  return all
    .filter(({ value }) => relativeTo(folder, value) !== value)
    .sort((a, b) => b.pos - a.pos)
    .reduce(
      (text, { pos, end }) =>
        text.slice(0, pos) + text.slice(pos, end).replace(folder, '.') + text.slice(end),
      command,
    );
}

function relativeArgs(folder: string, { tool, args }: ReflexStep): ReflexStep['args'] {
  const changed = Object.entries(args).map(([key, value]) => {
    if (typeof value !== 'string') return [key, value] as const;
    if (key === 'path' || key === 'workdir')
      return [key, relativeTo(folder, value).replace(/^\.\/(?=\w)/, '')] as const;
    return [
      key,
      key === argumentFor({ tool }, 'command') && !args.workdir ? relativeCommand(folder, value) : value,
    ] as const;
  });
  return Object.fromEntries(changed);
}

/** The reflex in another folder. Full paths into the old one, which history is full of, move along. */
export function relocated(file: ReflexFile, cwd: string, lost?: string): ReflexFile {
  const own = file.when.scope.cwd;
  // `~` is only where a job starts for want of a folder, and a path from it means the same anywhere.
  const old = (own === undefined || own === '~' ? lost : own)?.replace(/\/$/, '');
  const steps = file.steps.map((step) =>
    old && old !== cwd ? { ...step, args: relativeArgs(old, step) } : step,
  );
  return { ...file, when: { ...file.when, scope: { ...file.when.scope, cwd } }, steps };
}
