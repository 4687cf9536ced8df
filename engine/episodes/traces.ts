import type { Step } from '../../shared/episode.ts';
import { isGeneral, isKind, pathOf, toolFor, writesFile } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { invocationsOf } from '../steps/invocations.ts';

/** Programs that turn up in any kind of work, and so say nothing about which skill is being followed. */
const COMMONPLACE = new Set(
  `ls cd pwd cat echo printf head tail grep rg egrep find fd wc sort uniq cut tr sed awk xargs tee test true false
   sleep date which type env export source set mkdir touch cp mv rm ln chmod stat file diff jq less tree ps read
   exit python python3 node bash sh`.split(/\s+/),
);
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

function invokedIn(call: ToolCall): Invoked[] {
  return invocationsOf(call).flatMap(({ program, args }) => {
    if (!/^[a-z_][\w.-]+$/i.test(program) || COMMONPLACE.has(program)) return [];
    const [next = ''] = args;
    const fetches = program === 'curl' || program === 'wget';
    const host = fetches ? /https?:\/\/([\w.:-]+)/.exec(args.join(' '))?.[1] : undefined;
    const action = host ?? (SUBCOMMAND.test(next) ? next : '');
    if (LOOKING_AROUND.has(`${program} ${action}`) || (!action && TOOLBOXES.has(program))) return [];
    return { program, action };
  });
}

export function isToolbox(program: string): boolean {
  return TOOLBOXES.has(program);
}

/** Such as `<file>`, which a shell would take for a redirection. */
const PLACEHOLDER = /<[^<>]+>/g;

/** The commands that a SKILL.md spells out, in code spans and fenced blocks. */
export function commandsInText(text: string): Invoked[] {
  return [...text.matchAll(/```[^\n`]*\n([^`]*)```|`([^`\n]+)`/g)].flatMap(([, block, span]) =>
    (block ?? span ?? '')
      .split('\n')
      .flatMap((line) =>
        invokedIn({ tool: toolFor('shell'), args: { command: line.replace(PLACEHOLDER, '_') } }),
      ),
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
    commands: steps.flatMap(invokedIn),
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
