// What each of Hermes's tools is. The rest of the code asks for a kind, and never names a tool.
// It stands outside engine/hermes because the editor and the screens ask too.

export type ToolKind =
  /** Runs a command line. */
  | 'shell'
  /** Talks to a command that was left running. */
  | 'background'
  /** Runs Python. */
  | 'code'
  | 'read'
  | 'write'
  | 'edit'
  | 'find'
  | 'view_skill'
  | 'list_skills'
  | 'manage_skill'
  | 'remember'
  | 'recall'
  | 'plan'
  /** Thinks, or looks up its own tools. */
  | 'reflect'
  /** Asks the person. */
  | 'ask'
  | 'delegate'
  | 'schedule'
  /** Searches the web, or fetches a page. */
  | 'web'
  /** Looks at a site. */
  | 'browse'
  /** Clicks or types on a site. */
  | 'operate'
  | 'send'
  | 'other';

/** `code` is any text that the tool interprets. A `limit` bounds a call without changing what it does. */
type Content = 'command' | 'code' | 'path' | 'limit';

interface Tool {
  kind: ToolKind;
  /** The argument that holds each content. */
  holds?: Partial<Record<Content, string>>;
  /** The usual arguments of a tool that suits a reflex. */
  args?: string[];
}

const TOOLS = new Map<string, Tool>(
  Object.entries({
    terminal: {
      kind: 'shell',
      holds: { command: 'command', limit: 'timeout' },
      args: ['command', 'workdir', 'timeout'],
    },
    read_file: { kind: 'read', holds: { path: 'path', limit: 'limit' }, args: ['path', 'offset', 'limit'] },
    write_file: { kind: 'write', holds: { path: 'path' }, args: ['path', 'content'] },
    patch: {
      kind: 'edit',
      holds: { path: 'path', code: 'patch' },
      args: ['path', 'old_string', 'new_string', 'replace_all'],
    },
    search_files: { kind: 'find', holds: { path: 'path' }, args: ['pattern', 'path', 'target'] },
    execute_code: { kind: 'code', holds: { code: 'code' }, args: ['code'] },
    web_search: { kind: 'web', args: ['query'] },
    web_extract: { kind: 'web', args: ['urls'] },
    process: { kind: 'background', holds: { code: 'data' } },
    skill_view: { kind: 'view_skill' },
    skills_list: { kind: 'list_skills' },
    skill_manage: { kind: 'manage_skill' },
    memory: { kind: 'remember' },
    session_search: { kind: 'recall' },
    todo: { kind: 'plan' },
    think: { kind: 'reflect' },
    tool_search: { kind: 'reflect' },
    tool_describe: { kind: 'reflect' },
    clarify: { kind: 'ask' },
    delegate_task: { kind: 'delegate' },
    cronjob: { kind: 'schedule' },
    x_search: { kind: 'browse' },
    browser_navigate: { kind: 'browse' },
    browser_snapshot: { kind: 'browse' },
    browser_scroll: { kind: 'browse' },
    browser_back: { kind: 'browse' },
    send_message: { kind: 'send' },
  } satisfies Record<string, Tool>),
);

/** An episode's step, a reflex's, or a bare call. */
interface Call {
  tool: string;
  args: Record<string, unknown>;
}
type Named = Pick<Call, 'tool'>;

export const TOOL_NAMES = [...TOOLS.keys()];

export const USUAL_ARGUMENTS = new Map(
  [...TOOLS].flatMap(([name, { args }]) => (args ? [[name, args] as const] : [])),
);

/** The kind is never stored, so a step from any release has the one that this table gives it. */
export function kindOf({ tool }: Named): ToolKind {
  return TOOLS.get(tool)?.kind ?? (tool.startsWith('browser_') ? 'operate' : 'other');
}

export function isKind(call: Named, ...kinds: ToolKind[]): boolean {
  return kinds.includes(kindOf(call));
}

export const isShellCall = (call: Named): boolean => kindOf(call) === 'shell';
export const isFileCall = (call: Named): boolean => argumentFor(call, 'path') !== undefined;
export const writesFile = (call: Named): boolean => isKind(call, 'write', 'edit');

/** Whether the tool turns up in any kind of work, unlike the browser or an MCP server's. */
export function isGeneral(call: Named): boolean {
  const special = isKind(call, 'reflect', 'schedule', 'browse', 'operate', 'send', 'other');
  return !special || /^(skills?|web)_\w+$/.test(call.tool);
}

/** The names, for Hermes and for queries. */
export function toolsOf(...kinds: ToolKind[]): string[] {
  return kinds.flatMap((kind) => TOOL_NAMES.filter((tool) => kindOf({ tool }) === kind));
}

/** The tool to call for work of this kind. */
export function toolFor(kind: Exclude<ToolKind, 'operate' | 'other'>): string {
  return toolsOf(kind)[0] as string;
}

export function argumentFor({ tool }: Named, content: Content): string | undefined {
  return TOOLS.get(tool)?.holds?.[content];
}

function textOf(call: Call, content: Content): string | null {
  const name = argumentFor(call, content);
  const value = name === undefined ? null : call.args[name];
  return typeof value === 'string' ? value : null;
}

/** The command line of a shell call. */
export const commandOf = (call: Call): string | null => textOf(call, 'command');

/** The Python that a call runs. */
export const codeOf = (call: Call): string | null => (isKind(call, 'code') ? textOf(call, 'code') : null);

/** The file or folder of a file call. */
export const pathOf = (call: Call): string | null => textOf(call, 'path');

/** Such an edit names its files within its text, and has no path. */
export const editsSeveralFiles = (call: Call): boolean => isFileCall(call) && call.args.mode === 'patch';

const PATCHED_FILE = /^\*\*\* *(?:Add|Update|Delete|Move) File: *(.+)$/gm;

/** Every path that a file call names, as written. */
export function pathsOf(call: Call): string[] {
  const patched = [...(textOf(call, 'code') ?? '').matchAll(PATCHED_FILE)];
  return [pathOf(call) ?? '', ...patched.flatMap(([, paths = '']) => paths.split(' -> '))].filter(Boolean);
}
