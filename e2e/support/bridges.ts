import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE_MS = 120_000;

async function bridgesOn(data: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'args='], { maxBuffer: 2 ** 26 });
  return stdout.split('\n').filter((line) => line.includes(' bridge ') && line.includes(data));
}

/**
 * A bridge outlives Hermes, and leaves a detached process to catch up. Both write until they exit,
 * in the data folder and in `HOME`, so wait for this before removing either. Windows has no `ps`.
 */
export async function bridgesEnded(data: string): Promise<void> {
  if (process.platform === 'win32') return;
  const deadline = performance.now() + PATIENCE_MS;
  // One look can fall between a bridge and the process that it starts as it ends.
  for (let emptyLooks = 0; emptyLooks < 2; await setTimeout(50)) {
    const running = await bridgesOn(data);
    emptyLooks = running.length === 0 ? emptyLooks + 1 : 0;
    if (running.length > 0 && performance.now() > deadline)
      throw new Error(`Still running after ${PATIENCE_MS / 1000} s:\n${running.join('\n')}`);
  }
}
