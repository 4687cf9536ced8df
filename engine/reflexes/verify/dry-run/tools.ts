import type { ToolResult } from '../../../../shared/episode.ts';
import {
  codeOf,
  editsSeveralFiles,
  isKind,
  kindOf,
  toolFor,
  type ToolKind,
} from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import type { Finished } from '../../../sandbox/process.ts';
import { SANDBOX_LIMITS, type Sandbox } from '../../../sandbox/sandbox.ts';
import { localPath } from '../../folder.ts';
import { pinCall } from '../../program/pin.ts';

type Fields = Record<string, unknown>;
type Tool = (sandbox: Sandbox, args: ToolCall['args'], cwd: string) => Promise<Fields>;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

function stopped({ stoppedBy }: Finished): Fields {
  if (stoppedBy === 'time')
    return { exit_code: 124, error: `it ran for more than ${SANDBOX_LIMITS.timeoutMs / 1000} s` };
  return stoppedBy ? { error: `it printed more than ${SANDBOX_LIMITS.maxOutputBytes / 1024} KB` } : {};
}

function failure(finished: Finished): Fields | null {
  return finished.exitCode === 0 && !finished.stoppedBy
    ? null
    : { error: finished.output.trim() || 'it failed', ...stopped(finished) };
}

const read = (sandbox: Sandbox, path: string): Promise<Finished> => sandbox.run(['cat', '--', path]);

async function write(sandbox: Sandbox, path: string, input: string): Promise<Fields> {
  const finished = await sandbox.run(['sh', '-c', 'mkdir -p "$(dirname "$1")" && cat > "$1"', 'sh', path], {
    input,
  });
  return failure(finished) ?? { bytes_written: Buffer.byteLength(input) };
}

/** Hermes's own tools, played in the sandbox, with results in Hermes's shape. */
const TOOLS: Partial<Record<ToolKind, Tool>> = {
  async shell(sandbox, args, cwd) {
    const finished = await sandbox.run([
      'bash',
      '--norc',
      '-c',
      text(pinCall({ tool: toolFor('shell'), args }, cwd).args.command),
    ]);
    return { output: finished.output, exit_code: finished.exitCode, error: null, ...stopped(finished) };
  },
  async code(sandbox, { code }) {
    const finished = await sandbox.run(['python3', '-'], { code: text(code) });
    return { status: 'success', output: finished.output, exit_code: finished.exitCode, ...stopped(finished) };
  },
  async read(sandbox, { path, offset = 1, limit = 500 }, cwd) {
    const finished = await read(sandbox, localPath(text(path), cwd));
    const lines = finished.output.split('\n');
    const [from, total_lines] = [Math.max(1, Number(offset)), lines.length - 1];
    const content = lines
      .slice(from - 1, from - 1 + Number(limit))
      .map((line, at) => `${from + at}|${line}`)
      .join('\n');
    return failure(finished) ?? { content, total_lines, truncated: total_lines >= from + Number(limit) };
  },
  write: (sandbox, { path, content }, cwd) => write(sandbox, localPath(text(path), cwd), text(content)),
  async edit(sandbox, { path, old_string, new_string, replace_all }, cwd) {
    const file = localPath(text(path), cwd);
    const finished = await read(sandbox, file);
    const parts = finished.output.split(text(old_string));
    const found = parts.length - 1;
    const fits = found === 1 || (found > 1 && replace_all === true);
    const refused =
      failure(finished) ?? (fits ? null : { error: `old_string is in the file ${found} times` });
    return refused ?? { success: true, ...(await write(sandbox, file, parts.join(text(new_string)))) };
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

/** Null for a call that cannot be sandboxed. `cwd` is the sandbox's first folder. */
export async function runInSandbox(
  sandbox: Sandbox,
  call: ToolCall,
  cwd: string,
): Promise<ToolResult | null> {
  const tool = whyNotSandboxed(call) ? undefined : TOOLS[kindOf(call)];
  return tool ? { fields: await tool(sandbox, call.args, cwd), text: '', exact: true } : null;
}
