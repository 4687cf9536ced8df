import type { Step } from '../../shared/episode.ts';
import { Memo } from '../../shared/memo.ts';

/** One simple command of a command line: `sudo ./bin/site deploy -v` is `site` with `deploy`, `-v`. */
export interface Invocation {
  program: string;
  args: string[];
}

const TOKEN = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\d?>&\d?|&>|\\.|[^\s|;&()'"\\])+|[|;&\n()]+/gs;
const PREFIX = /^(\w+=.*|-.*|\d+[smh]?|sudo|env|time|timeout|nohup|nice|exec|npx|do|then|else|if|!|\{)$/s;
const INTERPRETER = /^(python[\d.]*|py|node|(ba|z)?sh|ruby|perl|php|pwsh)$/;
const SCAFFOLDING = /^(cd|export|set|source|\.|sleep|true|:|done|fi|for|\})$/;
export const LONGEST_READ = 2000;

const nameOf = (path: string): string => path.replace(/^.*[\\/]/s, '').replace(/\.(exe|sh|py|[cm]?js)$/, '');

function invocation(words: string[]): Invocation[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  const [first, ...args] = start < 0 ? [] : words.slice(start);
  if (first === undefined || SCAFFOLDING.test(first)) return [];
  const program = nameOf(first);
  const script = args[0] === '-m' ? args.slice(1) : args;
  return INTERPRETER.test(program) && script[0] && !script[0].startsWith('-')
    ? [{ program: nameOf(script[0]), args: script.slice(1) }]
    : [{ program, args }];
}

function invocationsIn(line: string): Invocation[] {
  const commands: string[][] = [[]];
  for (const token of line.split('<<', 1)[0]?.match(TOKEN) ?? []) {
    if (/^[|;&\n()]+$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/['"]/g, ''));
  }
  return commands.flatMap(invocation);
}

// Most signals ask about each step, and a cron job runs the same commands every time.
const recent = new Memo<readonly Invocation[]>(5000);

/** What a terminal step ran, in order. A rough reading, fit for weighing evidence and never for running anything. */
export function invocationsOf({ args: { command } }: Step): readonly Invocation[] {
  return typeof command === 'string' ? recent.get(command.slice(0, LONGEST_READ), invocationsIn) : [];
}

/** The step as a person would name it: its command, or its tool and main argument. */
export function stepLabel({ tool, args }: Step): string {
  const main = [args.command, args.path, args.url, args.query, args.name].find((v) => typeof v === 'string');
  return `\`${excerpt(tool === 'terminal' && main ? main : `${tool} ${main ?? ''}`, 80)}\``;
}

export function excerpt(text: string, length = 160): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
