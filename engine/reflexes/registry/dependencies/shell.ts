import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { Memo } from '../../../../shared/memo.ts';
import { isInterpreter, isShell, programName, programPlaces, scriptOf } from '../../../steps/programs.ts';
import { parseShell, type ShellScript, type SimpleCommand } from '../../../steps/shell.ts';
import { localPath } from '../../folder.ts';
import { namedBy, VALUE } from '../scripts.ts';
import type { Language, Reader, Script } from './reader.ts';

const MAX_VALUES = 8;
const MAX_EXPANSIONS = 12;
/** Stands for the script's own path, which may hold any character. */
const SELF = '/__script__';

const ARGUMENT = String.raw`(?:-\S* +)*(?:"([^"$\`]+)"|([^"$()\`]+?))`;
const QUIETLY = String.raw`(?: *[\d&]?> *\S+)*`;

/** The ways that scripts find their own folder. */
const IDIOMS: [RegExp, string][] = [
  [/`([^`]*)`/, '$$($1)'],
  [/\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\}/, `${SELF}/..`],
  [/\$(?:0|BASH_SOURCE\b|\{(?:0|BASH_SOURCE(?:\[0\])?)(?::-[^{}]*)?\})/, SELF],
  [new RegExp(String.raw`\$\( *dirname +${ARGUMENT} *\)`), '$1$2/..'],
  [new RegExp(String.raw`\$\( *(?:realpath|g?readlink) +${ARGUMENT} *\)`), '$1$2'],
  [
    new RegExp(String.raw`\$\( *(?:CDPATH=\S* +)?cd +${ARGUMENT}${QUIETLY} *(?:&&|;) *pwd(?: +-[LP])? *\)`),
    '$1$2',
  ],
  [/\$\( *pwd(?: +-[LP])? *\)/, '.'],
];
const VARIABLE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(?::?[-=]([^{}]*))?\})/;
const BUILT_IN: Record<string, string[]> = { HOME: [homedir()], PWD: ['.'] };

const isKnown = (word: string): boolean => !/[$`*?]/.test(word) && !word.includes(VALUE);

/** Each thing that a word may come to. What only a run could tell is left as it is written. */
function expand(word: string, reader: Reader, rounds = MAX_EXPANSIONS): string[] {
  if (rounds === 0 || !/[$`]/.test(word)) return [word];
  const idiom = IDIOMS.find(([pattern]) => pattern.test(word));
  if (idiom) return expand(word.replace(...idiom), reader, rounds - 1);
  const [whole, bare, braced, fallback] = VARIABLE.exec(word) ?? [];
  const name = bare ?? braced ?? '';
  const values = [...(reader.variables.get(name) ?? BUILT_IN[name] ?? []), ...(fallback ? [fallback] : [])];
  if (!whole || values.length === 0) return [word];
  const all: string[] = [];
  for (const value of values)
    if (all.length < MAX_VALUES)
      all.push(
        ...expand(
          word.replace(whole, () => value),
          reader,
          rounds - 1,
        ),
      );
  return all;
}

function valuesOf(word: string, script: Script, reader: Reader): string[] {
  return expand(word, reader).map((value) => value.replaceAll(SELF, () => script.path ?? '$0'));
}

function placesOf(path: string, { folders }: Reader): string[] {
  return [...new Set([...(folders.size > 0 ? folders : ['/'])].map((folder) => localPath(path, folder)))];
}

function assign({ assignments }: SimpleCommand, script: Script, reader: Reader): void {
  for (const { name, value } of assignments) {
    const values = valuesOf(value, script, reader);
    const listed = values.flatMap((each) => each.split(':')).filter(isKnown);
    if (name === 'PYTHONPATH')
      for (const folder of listed.flatMap((each) => placesOf(each, reader))) reader.moduleFolders.add(folder);
    const all = [...(reader.variables.get(name) ?? []), ...(name === 'PATH' ? listed : values)];
    reader.variables.set(name, [...new Set(all)].slice(-MAX_VALUES));
  }
}

function languageOf(program: string): Language | undefined {
  const name = programName(program);
  if (isShell(program) || name === 'source' || name === '.') return 'shell';
  if (/^(python|pypy)/.test(name)) return 'python';
  return /^(node|deno|bun|tsx)$/.test(name) ? 'node' : undefined;
}

/** Says whether all that it runs could be named. */
function followProgram(argv: string[], command: SimpleCommand, script: Script, reader: Reader): boolean {
  const [program = ''] = argv;
  if (!isKnown(program) || program === 'eval') return false;
  if (program === 'trap') reader.read({ ...script, text: argv[1] ?? '' }, 'shell');
  if (!program.includes('/'))
    reader.follow(
      (reader.variables.get('PATH') ?? []).flatMap((bin) => placesOf(`${bin}/${program}`, reader)),
    );
  const language = languageOf(program);
  const operand = isInterpreter(program) ? scriptOf(argv) : undefined;
  const word = argv[operand?.at ?? -1] ?? '';
  if (operand?.inline) {
    if (language) reader.read({ ...script, text: word, inline: true }, language);
    return language !== undefined && !/^\$\S*$/.test(word);
  }
  if (operand && language === 'python' && argv[operand.at - 1] === '-m')
    reader.read({ ...script, text: `import ${word}, ${word}.__main__` }, language);
  if (operand === null && language && command.stdin !== undefined) {
    reader.read({ ...script, text: command.stdin, inline: true }, language);
    return true;
  }
  const named = namedBy(argv, command).flatMap((path) => valuesOf(path, script, reader));
  for (const path of named.filter(isKnown))
    reader.follow(placesOf(path, reader), path === word ? language : undefined);
  // An interpreter that names no script reads one from a pipe.
  return (
    named.every(isKnown) &&
    (operand !== null || named.length > 0 || argv.some((each) => /^(-V|--version)$/.test(each)))
  );
}

/** A word may be a whole command, as in `RUN="python3 job.py"; $RUN`. */
function readingsOf(argv: string[], script: Script, reader: Reader): string[][] {
  const [first = '', ...rest] = argv;
  return valuesOf(first, script, reader).map((value) => {
    const isOneWord = value === first || !isKnown(value) || placesOf(value, reader).some(existsSync);
    return [...(isOneWord ? [value] : value.split(/\s+/)), ...rest];
  });
}

const parsed = new Memo<ShellScript>(200);

export function readShell(script: Script, reader: Reader): void {
  const { commands, error } = parsed.get(script.text, parseShell);
  if (error) reader.cannotRead(script, `it could not all be read (${error})`);
  const places = (word: string): string[] =>
    valuesOf(word, script, reader)
      .filter(isKnown)
      .flatMap((path) => placesOf(path, reader));
  for (const command of commands) {
    assign(command, script, reader);
    const words = command.words.map(({ value }) => value);
    const shown = words.join(' ').replaceAll(VALUE, '…').replace(/\s+/g, ' ').slice(0, 80);
    if (/^(cd|pushd)$/.test(words[0] ?? ''))
      for (const folder of places(words.at(-1) ?? '').filter(existsSync))
        if (reader.folders.size < 2 * MAX_VALUES) reader.folders.add(folder);
    for (const { operator, target } of command.redirects)
      if (operator.includes('>')) reader.writes(places(target.value));
    for (const at of programPlaces(words)) {
      const named = readingsOf(words.slice(at), script, reader).map((argv) =>
        followProgram(argv, command, script, reader),
      );
      if (named.includes(false))
        reader.cannotRead(script, `what \`${shown}\` runs is known only when it runs`);
    }
  }
}
