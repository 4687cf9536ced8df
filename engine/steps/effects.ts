import { Memo } from '../../shared/memo.ts';
import type { Effect, ReflexStep, ToolCall } from '../../shared/reflex/steps.ts';
import { kindsOfProgram, kindsOfVerbs } from './program-effects.ts';
import { changesSomething } from './role.ts';
import { parseShell, type SimpleCommand } from './shell.ts';
import { isInterpreter, isShell, programName, programPlaces, scriptOf } from './programs.ts';

const TOOLS: [RegExp, Effect['kind'][]][] = [
  [/^(read_file|search_files|skill_view|skills_list|session_search)$/, ['reads']],
  [/^(write_file|patch|skill_manage|memory|todo|cronjob)$/, ['writes']],
  [/^(web_search|web_extract|x_search|browser_(navigate|snapshot|scroll|back))$/, ['network']],
  [/^send_message$/, ['network', 'sends']],
  [/^browser_/, ['network', 'unknown']],
];

const MAX_NESTING = 3;
const SYSTEM_PROGRAM = /^([^/]*|\/(usr\/(local\/)?)?s?bin\/[^/]+)$/;

const brief = (words: string[]): string => words.join(' ').replace(/\s+/g, ' ').slice(0, 80);

function programEffects(argv: string[], depth: number): Effect[] {
  const [program = '', ...args] = argv;
  const script = isInterpreter(program) ? scriptOf(argv) : null;
  if (script?.inline && isShell(program) && depth < MAX_NESTING)
    return commandEffects(argv[script.at] ?? '', depth + 1);
  // `bin/ls` is the operator's own program, whatever its name.
  const known = SYSTEM_PROGRAM.test(program) && !script;
  const own = script && !script.inline ? argv.slice(script.at) : argv;
  const kinds = known
    ? kindsOfProgram(programName(program), args)
    : kindsOfProgram(`./${programName(own[0] ?? '')}`, own.slice(1));
  return kinds.map((kind) => ({ kind, detail: brief(argv) }));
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

function commandEffects(source: string, depth: number): Effect[] {
  const { commands, error } = parseShell(source);
  if (error) return [{ kind: 'unknown', detail: brief([source]) }];
  return commands.flatMap((command) => {
    const argv = command.words.map((word) => word.value);
    const programs = programPlaces(argv).flatMap((at) => programEffects(argv.slice(at), depth));
    return [...programs, ...redirectEffects(command)];
  });
}

// Every match of a reflex asks whether its steps need confirming.
const recent = new Memo<Effect[]>(2000);
const LONGEST_KEPT = 2000;

/** What a step does to the world, as far as its text shows. */
export function effectsOf({ tool, args }: ToolCall): Effect[] {
  if (tool === 'terminal' && typeof args.command === 'string') {
    const afresh = (command: string) => commandEffects(command, 0);
    return args.command.length > LONGEST_KEPT ? afresh(args.command) : [...recent.get(args.command, afresh)];
  }
  const target = [args.path, args.url, args.query, args.name, args.target].find(
    (each) => typeof each === 'string',
  );
  const verbs = kindsOfVerbs([
    tool.replace(/[A-Z]/g, '_$&'),
    typeof args.action === 'string' ? args.action : '',
  ]);
  const kinds = TOOLS.find(([pattern]) => pattern.test(tool))?.[1] ?? ['unknown'];
  return [...new Set([...kinds, ...verbs])].map((kind) => ({ kind, detail: brief([target ?? tool]) }));
}

/** True only when the step is known to change nothing. */
export function isReadOnly(step: ToolCall): boolean {
  return !effectsOf(step).some(({ kind }) => changesSomething(kind));
}

/** Whether the step plainly sends, pays or destroys, so that Hermes should ask first. */
export function deservesConfirmation(step: ToolCall): boolean {
  return effectsOf(step).some(({ kind }) => kind === 'sends' || kind === 'destroys');
}

export function asksFirst(step: ReflexStep): boolean {
  return step.confirm ?? deservesConfirmation(step);
}
