import { spawn } from 'node:child_process';
import { exactText } from '../text/decode.ts';

export interface Limits {
  timeoutMs: number;
  /** The program is ended once it has printed this much. */
  maxOutputBytes: number;
}

export interface Finished {
  /** Standard output and standard error together, as Hermes shows them. */
  output: string;
  exitCode: number;
  /** The limit that ended it, if one did. */
  stoppedBy: 'time' | 'output' | null;
}

export interface ProcessLaunch {
  argv: string[];
  env: Record<string, string>;
  cwd?: string;
  input?: string;
}

/** Runs a program within limits, and leaves nothing of its process group behind. */
export function runLimited(
  { argv: [program = '', ...args], env, cwd, input }: ProcessLaunch,
  limits: Limits,
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, cwd, detached: true });
    const chunks: Buffer[] = [];
    let size = 0;
    let stoppedBy: Finished['stoppedBy'] = null;
    const endGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has already gone.
      }
    };
    const stop = (limit: 'time' | 'output'): void => {
      stoppedBy ??= limit;
      endGroup();
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const collect = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.maxOutputBytes) stop('output');
    };
    const timer = setTimeout(stop, limits.timeoutMs, 'time');
    child.stdout.on('data', collect);
    child.stderr.on('data', collect);
    child.stdin.on('error', () => {}).end(input);
    child.on('error', reject).on('exit', endGroup);
    child.on('close', (code) => {
      clearTimeout(timer);
      const output = exactText(Buffer.concat(chunks).subarray(0, limits.maxOutputBytes));
      resolve({ output, exitCode: code ?? 137, stoppedBy });
    });
  });
}
