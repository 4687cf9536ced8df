import { commandOf } from '../../../shared/hermes/tools.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { SKILL_DIR, templatePieces } from '../../../shared/reflex/template.ts';
import { localPath } from '../folder.ts';
import { parseShell, type SimpleCommand } from '../../steps/shell.ts';
import { isInterpreter, isShell, programName, programPlaces, scriptOf } from '../../steps/programs.ts';

/** Stand-ins that survive shell parsing. */
export const [SKILL, VALUE] = ['/__skill_dir__', '__value__'];
export const SYSTEM = /^\/(usr|s?bin|opt\/homebrew|nix|snap|dev)\//;
const MAX_NESTING = 3;

/** Programs whose instructions are in a file that the command does not name. */
const RECIPES: [RegExp, string[]][] = [
  [/^g?make$/, ['Makefile', 'makefile', 'GNUmakefile']],
  [/^(npm|pnpm|yarn|bun)$/, ['package.json']],
  [/^just$/, ['justfile', 'Justfile']],
];

/** The files that one program is told to run, as they are written. */
export function namedBy(argv: string[], { redirects }: SimpleCommand): string[] {
  const [program = ''] = argv;
  const name = programName(program);
  const named = [
    ...(program.includes('/') ? [program] : []),
    ...(RECIPES.find(([tools]) => tools.test(name))?.[1] ?? []),
  ];
  if (/^([gmn]?awk|sed|jq|psql|g?make)$/.test(name))
    named.push(...argv.filter((_, at) => argv[at - 1] === '-f'));
  if (!isInterpreter(program) && !/^(sqlite3|psql|mysql)$/.test(name)) {
    // `uv run report.py`
    return /\.(py|sh|js|ts)$/.test(program) ? [...named, program] : named;
  }
  const script = isInterpreter(program) ? scriptOf(argv) : null;
  if (!script)
    return [
      ...named,
      ...redirects.filter(({ operator }) => operator === '<').map(({ target }) => target.value),
    ];
  const word = argv[script.at] ?? '';
  if (argv[script.at - 1] !== '-m') return script.inline ? named : [...named, word];
  const module = word.replaceAll('.', '/');
  return [...named, `${module}.py`, `${module}/__main__.py`];
}

function calledIn(source: string, start: string | null, place: Place, depth: number): string[] {
  let folder = start;
  return parseShell(source).commands.flatMap((command) => {
    const words = command.words.map((word) => word.value);
    if (words[0] === 'cd') folder = place(words.at(-1) ?? '', folder);
    return programPlaces(words).flatMap((at) => {
      const argv = words.slice(at);
      const script = isShell(argv[0] ?? '') ? scriptOf(argv) : null;
      if (script?.inline && depth < MAX_NESTING)
        return calledIn(argv[script.at] ?? '', folder, place, depth + 1);
      return namedBy(argv, command).flatMap((path) => place(path, folder) ?? []);
    });
  });
}

/** Null where the path depends on a value, or on a folder that is not known. */
type Place = (path: string, folder: string | null) => string | null;

export function withMaskedPlaceholders(template: string): string {
  return templatePieces(template)
    .map((piece) => ('text' in piece ? piece.text : piece.name === SKILL_DIR ? SKILL : VALUE))
    .join('');
}

/** The full paths of the scripts that a reflex's commands name, whether or not they exist. */
export function scriptsCalled(file: ReflexFile, skillDir: string): string[] {
  const place: Place = (path, folder) => {
    if (path.includes(VALUE) || (folder === null && !/^([/~]|\$\{?HOME|[A-Za-z]:)/.test(path))) return null;
    return localPath(
      path.replace(SKILL, () => skillDir),
      folder ?? undefined,
    );
  };
  const { cwd } = file.when.scope;
  const root = cwd ? localPath(cwd) : null;
  const paths = file.steps.flatMap((step) => {
    const [command, { workdir }] = [commandOf(step), step.args];
    if (command === null) return [];
    return calledIn(
      withMaskedPlaceholders(command),
      typeof workdir === 'string' ? place(withMaskedPlaceholders(workdir), root) : root,
      place,
      0,
    );
  });
  const own = (path: string): boolean => [skillDir, root].some((folder) => folder && path.startsWith(folder));
  return [...new Set(paths)].filter((path) => own(path) || !SYSTEM.test(path));
}
