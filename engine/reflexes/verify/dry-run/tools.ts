import type { ToolResult } from '../../../../shared/episode.ts';
import { isKind } from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { type Exited, playTool, type ToolHost } from '../../../hermes/played-tools.ts';
import { SANDBOX_LIMITS, type Sandbox } from '../../../sandbox/sandbox.ts';
import { localPath } from '../../folder.ts';
import { pinCall } from '../../program/pin.ts';

const TOO_SLOW = { why: `it ran for more than ${SANDBOX_LIMITS.timeoutMs / 1000} s`, timedOut: true };
const TOO_LONG = { why: `it printed more than ${SANDBOX_LIMITS.maxOutputBytes / 1024} KB`, timedOut: false };

function hostOf(sandbox: Sandbox, cwd: string): ToolHost {
  const run = async (...args: Parameters<Sandbox['run']>): Promise<Exited> => {
    const { output, exitCode, stoppedBy } = await sandbox.run(...args);
    return { output, exitCode, stopped: stoppedBy ? (stoppedBy === 'time' ? TOO_SLOW : TOO_LONG) : null };
  };
  return {
    shell: (command) => run(['bash', '--norc', '-c', command]),
    python: (code) => run(['python3', '-'], { code }),
    read: (path) => run(['cat', '--', localPath(path, cwd)]),
    write: (path, input) =>
      run(['sh', '-c', 'mkdir -p "$(dirname "$1")" && cat > "$1"', 'sh', localPath(path, cwd)], { input }),
  };
}

/** Null for a call that cannot be sandboxed. `cwd` is the sandbox's first folder. */
export async function runInSandbox(
  sandbox: Sandbox,
  call: ToolCall,
  cwd: string,
): Promise<ToolResult | null> {
  const fields = await playTool(hostOf(sandbox, cwd), isKind(call, 'shell') ? pinCall(call, cwd) : call);
  return fields && { fields, text: '', exact: true };
}
