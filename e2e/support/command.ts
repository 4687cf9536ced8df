import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { installed } from '../../engine/install.ts';

interface Folders {
  home: string;
  data: string;
}

export interface Ran {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command on a home. */
export function command({ home, data }: Folders, ...args: string[]): Ran {
  const argv = [installed.command, '--home', home, '--data', data, ...args];
  return spawnSync(process.execPath, argv, { encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** Runs the built command with `--json`, and throws unless it succeeds. */
export function commandJson<T = unknown>(folders: Folders, ...args: string[]): T {
  const { status, stdout, stderr } = command(folders, '--json', ...args);
  if (status !== 0) throw new Error(`reflex-desk ${args.join(' ')} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout) as T;
}

export interface Served {
  url: string;
  child: ChildProcess;
  stderr(): string;
  stop(): Promise<void>;
}

/** Starts the built command, and waits for the address that it prints. */
export async function served(
  args: string[],
  options: { env?: NodeJS.ProcessEnv; program?: string } = {},
): Promise<Served> {
  const child = spawn(process.execPath, [options.program ?? installed.command, ...args], {
    env: options.env,
  });
  let stderr = '';
  child.stderr.on('data', (text: Buffer) => (stderr += text.toString()));
  const closed = once(child, 'close');
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).once('line', resolve);
    void closed.then(() => reject(new Error(`serve stopped: ${stderr}`)));
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await closed;
  };
  return { url, child, stderr: () => stderr, stop };
}
