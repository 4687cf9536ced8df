import { commandOf } from '../../shared/hermes/tools.ts';
import { Memo } from '../../shared/memo.ts';
import type { Effect, ToolCall } from '../../shared/reflex/steps.ts';
import { kindsOfProgram } from './program-effects.ts';
import { isInterpreter, isShell, programName, programPlaces, scriptOf } from './programs.ts';
import { parseShell, type SimpleCommand } from './shell.ts';

/** One program that a command line runs: `sudo python3 bin/site.py deploy` runs `site` with `deploy`. */
export interface Invocation {
  program: string;
  args: string[];
  effects: Effect[];
  /** It only sets the stage, as `cd` does, or runs another program, as `sudo` does. */
  incidental: boolean;
}

export interface CommandLine {
  /** In source order, those inside `$(…)` and `sh -c` included. */
  invocations: Invocation[];
  /** Its programs' and its redirections'. */
  effects: Effect[];
  /** The files that a redirection empties before it writes. */
  truncated: string[];
}

const MAX_NESTING = 3;
const SYSTEM_PROGRAM = /^([^/]*|\/(usr\/(local\/)?)?s?bin\/[^/]+)$/;
const SCAFFOLDING = /^(cd|export|set|source|\.|sleep|true|:)$/;

export const brief = (words: string[]): string => words.join(' ').replace(/\s+/g, ' ').slice(0, 80);

function invocationOf(argv: string[], script: ReturnType<typeof scriptOf>): Invocation {
  const [first = ''] = argv;
  const [own = '', ...args] = script && !script.inline ? argv.slice(script.at) : argv;
  const name = programName(own);
  // `bin/ls` is the operator's own program, whatever its name.
  const kinds = kindsOfProgram(SYSTEM_PROGRAM.test(first) && !script ? name : `./${name}`, args);
  return {
    program: name.replace(/\.(sh|py|[cm]?js)$/, ''),
    args,
    effects: kinds.map((kind) => ({ kind, detail: brief(argv) })),
    incidental: SCAFFOLDING.test(first) || (name !== 'find' && programPlaces(argv).length > 1),
  };
}

function redirectEffects({ redirects }: SimpleCommand): Effect[] {
  return redirects.flatMap(({ operator, target: { value } }): Effect[] => {
    if (/^\/dev\/(tcp|udp)\//.test(value)) return [{ kind: 'network', detail: value }];
    if (
      operator === '<<<' ||
      /^\/dev\/(null|std\w+)$/.test(value) ||
      (operator.endsWith('&') && /^(\d+|-)$/.test(value))
    )
      return [];
    return [{ kind: operator === '<' ? 'reads' : 'writes', detail: value }];
  });
}

function readInto(line: CommandLine, source: string, depth: number): CommandLine {
  const { commands, error } = parseShell(source);
  if (error) line.effects.push({ kind: 'unknown', detail: brief([source]) });
  for (const command of commands) {
    const words = command.words.map((word) => word.value);
    for (const argv of programPlaces(words).map((at) => words.slice(at))) {
      const [program = ''] = argv;
      const script = isInterpreter(program) ? scriptOf(argv) : null;
      if (script?.inline && isShell(program) && depth < MAX_NESTING) {
        readInto(line, argv[script.at] ?? '', depth + 1);
        continue;
      }
      const invocation = invocationOf(argv, script);
      line.invocations.push(invocation);
      line.effects.push(...invocation.effects);
    }
    line.effects.push(...redirectEffects(command));
    for (const { operator, target } of command.redirects)
      if (/^&?>\|?$/.test(operator)) line.truncated.push(target.value);
  }
  return line;
}

// Judging, mining and routing all ask about each step, and a cron job runs the same commands every time.
const recent = new Memo<CommandLine>(5000);

/** Null for a call that is no shell command. Callers share the result, so none may alter it. */
export function commandLineOf(call: ToolCall): CommandLine | null {
  const command = commandOf(call);
  if (command === null) return null;
  return recent.get(command, () => readInto({ invocations: [], effects: [], truncated: [] }, command, 0));
}

/** The programs that do a call's work. */
export function invocationsOf(call: ToolCall): Invocation[] {
  return commandLineOf(call)?.invocations.filter(({ incidental }) => !incidental) ?? [];
}
