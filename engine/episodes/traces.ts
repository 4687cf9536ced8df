import type { Step } from '../../shared/episode.ts';
import { isGeneral, isKind, pathOf, writesFile } from '../../shared/hermes/tools.ts';

/** Programs that turn up in any kind of work, and so say nothing about which skill is being followed. */
const COMMONPLACE = new Set(
  `ls cd pwd cat echo printf head tail grep rg egrep find fd wc sort uniq cut tr sed awk xargs tee test true false
   sleep date which type env export source set mkdir touch cp mv rm ln chmod stat file diff jq less tree ps read
   if then else fi for while do done exit python python3 node bash sh`.split(/\s+/),
);
const LAUNCHERS =
  /^(?:sudo|time|nohup|env|timeout|exec|npx|uvx|python[\d.]*|node|bash|sh|ruby|\w+=.*|-.*|\d+[smh]?)$/;
/** Programs whose subcommands do unrelated jobs. */
const TOOLBOXES = new Set(
  'git gh docker kubectl npm pnpm yarn pip uv cargo go make brew apt systemctl aws gcloud hermes curl wget ssh'.split(
    ' ',
  ),
);
const LOOKING_AROUND = new Set(['git status', 'git log', 'git diff', 'git show', 'git branch']);
const SUBCOMMAND = /^[a-z][a-z:-]*$/;

/** What a command runs: a program and, if it has one, its subcommand or the host that it calls. */
export interface Invoked {
  program: string;
  action: string;
}

function invokedBy(simpleCommand: string): Invoked[] {
  const words = simpleCommand.trim().split(/\s+/, 12);
  const at = words.findIndex((word) => !LAUNCHERS.test(word));
  const program = words[at]?.replaceAll(/["']/g, '').split(/[/\\]/).at(-1) ?? '';
  if (!/^[a-z_][\w.-]+$/i.test(program) || COMMONPLACE.has(program)) return [];
  const next = words[at + 1] ?? '';
  const host =
    program === 'curl' || program === 'wget' ? /https?:\/\/([\w.:-]+)/.exec(simpleCommand)?.[1] : undefined;
  const action = host ?? (SUBCOMMAND.test(next) ? next : '');
  if (LOOKING_AROUND.has(`${program} ${action}`) || (!action && TOOLBOXES.has(program))) return [];
  return [{ program, action }];
}

/** A rough cut is enough here: a misread command can only cost an attribution. */
function invokedIn(script: string): Invoked[] {
  return (script.split('<<', 1)[0] ?? '')
    .slice(0, 2000)
    .split(/&&|\|\||\$\(|[;|\n]/)
    .flatMap(invokedBy);
}

export function isToolbox(program: string): boolean {
  return TOOLBOXES.has(program);
}

/** The commands that a SKILL.md spells out, in code spans and fenced blocks. */
export function commandsInText(text: string): Invoked[] {
  return [...text.matchAll(/```[^\n`]*\n([^`]*)```|`([^`\n]+)`/g)].flatMap(([, block, span]) =>
    (block ?? span ?? '').split('\n').flatMap(invokedIn),
  );
}

/** What some steps ran and touched: the marks by which one piece of work is told from another. */
export interface Traces {
  commands: Invoked[];
  written: string[];
  /** Every argument that may name a file. */
  mentions: string;
  /** Tools beyond Hermes's general ones, such as an MCP server's. */
  tools: string[];
  /** Skills whose support files were opened. */
  opened: string[];
}

export function tracesOf(steps: Step[]): Traces {
  const texts = (field: string) =>
    steps.map(({ args }) => args[field]).filter((value) => typeof value === 'string');
  const commands = texts('command');
  return {
    commands: commands.flatMap(invokedIn),
    written: steps
      .filter(writesFile)
      .flatMap((step) => pathOf(step) ?? [])
      .map((path) => path.split(/[/\\]/).slice(-2).join('/')),
    mentions: [...commands, ...texts('path'), ...texts('code'), ...texts('patch')]
      .join('\n')
      .replaceAll('\\', '/'),
    tools: steps.filter((step) => !isGeneral(step)).map((step) => step.tool),
    opened: steps.flatMap(({ tool, args }) =>
      isKind({ tool }, 'view_skill') && args.file_path && typeof args.name === 'string'
        ? args.name.split('/').slice(-1)
        : [],
    ),
  };
}
