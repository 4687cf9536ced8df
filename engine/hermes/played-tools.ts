// Hermes's own tools, played without Hermes: they take its arguments, and give results in its shape.
import { codeOf, editsSeveralFiles, isKind, kindOf, type ToolKind } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';

export interface Exited {
  output: string;
  exitCode: number | null;
  stopped: { why: string; timedOut: boolean } | null;
}

/** Where the tools are played. */
export interface ToolHost {
  shell(command: string): Promise<Exited>;
  python(code: string): Promise<Exited>;
  read(path: string): Promise<Exited>;
  write(path: string, content: string): Promise<Exited>;
}

type Fields = Record<string, unknown>;
type Tool = (host: ToolHost, args: ToolCall['args']) => Promise<Fields>;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

const stopOf = ({ stopped }: Exited): Fields =>
  stopped ? { ...(stopped.timedOut && { exit_code: 124 }), error: stopped.why } : {};

const failure = (exited: Exited): Fields | null =>
  exited.exitCode === 0 && !exited.stopped
    ? null
    : { error: exited.output.trim() || 'it failed', ...stopOf(exited) };

const write = async (host: ToolHost, path: string, content: string): Promise<Fields> =>
  failure(await host.write(path, content)) ?? { bytes_written: Buffer.byteLength(content) };

const TOOLS: Partial<Record<ToolKind, Tool>> = {
  async shell(host, { command }) {
    const exited = await host.shell(text(command));
    return { output: exited.output, exit_code: exited.exitCode, error: null, ...stopOf(exited) };
  },
  async code(host, { code }) {
    const exited = await host.python(text(code));
    return { status: 'success', output: exited.output, exit_code: exited.exitCode, ...stopOf(exited) };
  },
  async read(host, { path, offset = 1, limit = 500 }) {
    const exited = await host.read(text(path));
    const lines = exited.output.split('\n');
    const [from, total_lines] = [Math.max(1, Number(offset)), lines.length - 1];
    const content = lines
      .slice(from - 1, from - 1 + Number(limit))
      .map((line, at) => `${from + at}|${line}`)
      .join('\n');
    return failure(exited) ?? { content, total_lines, truncated: total_lines >= from + Number(limit) };
  },
  write: (host, { path, content }) => write(host, text(path), text(content)),
  async edit(host, { path, old_string, new_string, replace_all }) {
    const exited = await host.read(text(path));
    const parts = exited.output.split(text(old_string));
    const found = parts.length - 1;
    const fits = found === 1 || (found > 1 && replace_all === true);
    const refused = failure(exited) ?? (fits ? null : { error: `old_string is in the file ${found} times` });
    return refused ?? { success: true, ...(await write(host, text(path), parts.join(text(new_string)))) };
  },
};

/** Why a call needs Hermes itself; null if the sandbox can play it. */
export function whyNotSandboxed(call: ToolCall): string | null {
  const { tool, args } = call;
  if (!TOOLS[kindOf(call)]) return `Only Hermes can run ${tool}`;
  if (args.background === true || args.pty === true)
    return 'Only Hermes can run a background or interactive command';
  if (isKind(call, 'edit') && editsSeveralFiles(call))
    return 'Only Hermes can apply a patch to several files';
  return codeOf(call)?.includes('hermes_tools') ? 'Only Hermes can run code that calls its tools' : null;
}

/** Null for a call that needs Hermes itself. */
export async function playTool(host: ToolHost, call: ToolCall): Promise<Fields | null> {
  return whyNotSandboxed(call) ? null : ((await TOOLS[kindOf(call)]?.(host, call.args)) ?? null);
}
