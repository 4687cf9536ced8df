import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { codeOf, commandOf } from '../../../../shared/hermes/tools.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { isWithin } from '../../../sandbox/host.ts';
import { decode } from '../../../text/decode.ts';
import { localPath } from '../../folder.ts';
import { withMaskedPlaceholders, SKILL, SYSTEM } from '../scripts.ts';
import { readNode } from './node.ts';
import { readPython } from './python.ts';
import type { Language, Reader, Script } from './reader.ts';
import { readShell } from './shell.ts';

const MAX_FILES = 200;
const MAX_READ_BYTES = 1024 * 1024;
const MAX_DEPTH = 50;

const READERS = { shell: readShell, python: readPython, node: readNode };
const LANGUAGES: [Language, ending: RegExp, program: RegExp][] = [
  ['python', /^\.py$/, /\b(python|pypy|uv)/],
  ['node', /^\.[cm]?[jt]sx?$/, /\b(node|deno|bun|tsx)\b/],
  ['shell', /^\.(ba|z|k)?sh$/, /\b(ba|da|z|k|a)?sh\b/],
];
const OTHER_LANGUAGE = /\.(rb|pl|php|lua|r|ps1|mk)$|^((gnu)?makefile|justfile|package\.json)$/i;
const INSTALLED = /[\\/](node_modules|site-packages|\.?venv)[\\/]/;

export interface Dependencies {
  /** The full paths of the files that the steps run, directly or through others. */
  paths: string[];
  /** What they also run, but that cannot be bound. */
  unbound: string[];
}

function sizeOf(path: string): number | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : null;
  } catch {
    return null;
  }
}

function textOf(path: string): string | null {
  try {
    const bytes = (sizeOf(path) ?? Infinity) <= MAX_READ_BYTES ? readFileSync(path) : null;
    return bytes && (isUtf8(bytes) || !bytes.includes(0)) ? decode(bytes).replaceAll('\r\n', '\n') : null;
  } catch {
    return null;
  }
}

/** A file with no sign of its language is run by the shell. */
function languageOf(path: string, text: string): Language | undefined {
  const shebang = /^#!.*/.exec(text)?.[0];
  const found = LANGUAGES.find(([, ending, program]) =>
    shebang ? program.test(shebang) : ending.test(extname(path)),
  );
  return (
    found?.[0] ?? (shebang || extname(path) || OTHER_LANGUAGE.test(basename(path)) ? undefined : 'shell')
  );
}

class Walk implements Reader {
  readonly folders = new Set<string>();
  readonly moduleFolders = new Set<string>();
  readonly variables = new Map<string, string[]>();
  readonly bound = new Set<string>();
  readonly written = new Set<string>();
  readonly unbound = new Set<string>();
  readonly #roots: string[];
  #depth = 0;

  constructor(roots: string[]) {
    this.#roots = roots;
  }

  follow(paths: string[], language?: Language): boolean {
    const files = paths.filter((path) => sizeOf(path) !== null);
    for (const path of files) this.#bind(path, language);
    return files.length > 0;
  }

  followScripts(paths: string[]): void {
    const isScript = (path: string): boolean =>
      extname(path)
        ? LANGUAGES.some(([, ending]) => ending.test(extname(path)))
        : !!textOf(path)?.startsWith('#!');
    this.follow(paths.filter((path) => this.#isOwn(path) && isScript(path)));
  }

  writes(paths: string[]): void {
    for (const path of paths) this.written.add(path);
  }

  read(script: Script, language: Language): void {
    if (this.#depth === MAX_DEPTH) return this.cannotRead(script, 'it lies too deep to be read');
    this.#depth++;
    READERS[language](script, this);
    this.#depth--;
  }

  cannotRead({ path }: Pick<Script, 'path'>, what: string): void {
    this.unbound.add(`${path ? basename(path) : 'A step'}: ${what}.`);
  }

  #isOwn(path: string): boolean {
    return this.#roots.some((root) => isWithin(root, path));
  }

  #bind(path: string, known: Language | undefined): void {
    if (this.bound.has(path) || (INSTALLED.test(path) && this.#depth > 1)) return;
    if (!this.#isOwn(path)) {
      if (!SYSTEM.test(path)) this.unbound.add(`${path} is outside the skill and the folder.`);
      return;
    }
    if (this.bound.size === MAX_FILES) return void this.unbound.add(`Files beyond the first ${MAX_FILES}.`);
    this.bound.add(path);
    if (INSTALLED.test(path)) return;
    const text = textOf(path);
    if (text === null) return this.cannotRead({ path }, 'what it runs cannot be read from it');
    const language = known ?? languageOf(path, text);
    if (!language) {
      if (text.startsWith('#!') || OTHER_LANGUAGE.test(basename(path)))
        this.cannotRead({ path }, 'what it runs is not followed, as it is not shell, Python or JavaScript');
      return;
    }
    this.read({ path, text }, language);
    // A linked script may look for its neighbours at either end of the link.
    const real = realpathSync(path);
    if (dirname(real) === realpathSync(dirname(path))) return;
    this.#roots.push(dirname(real));
    this.read({ path: real, text }, language);
  }
}

/**
 * Follows what the steps source, call and import, as the disk is now, within the skill, the work folder and the folders
 * of the scripts that they have `called` by name.
 */
export function dependenciesOf(file: ReflexFile, skillDir: string, called: string[]): Dependencies {
  const root = file.when.scope.cwd ? [localPath(file.when.scope.cwd)] : [];
  const walk = new Walk([skillDir, ...root, ...called.map((path) => dirname(path))]);
  for (const folder of root) walk.folders.add(folder);
  walk.variables.set('__skill_dir', [skillDir]);
  for (const step of file.steps) {
    const [code, command, { workdir }] = [codeOf(step), commandOf(step), step.args];
    if (code !== null)
      walk.read(
        { path: null, text: withMaskedPlaceholders(code).replaceAll(SKILL, () => skillDir) },
        'python',
      );
    if (command === null) continue;
    if (typeof workdir === 'string')
      walk.folders.add(
        localPath(
          withMaskedPlaceholders(workdir).replace(SKILL, () => skillDir),
          root[0],
        ),
      );
    walk.read(
      { path: null, text: withMaskedPlaceholders(command).replaceAll(SKILL, () => '${__skill_dir}') },
      'shell',
    );
  }
  // A file of saved state would suspend the reflex after every run.
  const state = [...walk.bound].filter((path) => walk.written.has(path) && !called.includes(path));
  for (const path of state) walk.cannotRead({ path }, 'the scripts write it as well as run it');
  return { paths: [...walk.bound].filter((path) => !state.includes(path)), unbound: [...walk.unbound] };
}
