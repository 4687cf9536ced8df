import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { jsonOrNull } from '../../../engine/hermes/messages.ts';
import { Database } from '../../../engine/sqlite.ts';
import { timed } from './figure.ts';

/** One thread reading every message row and parsing its JSON. */
export function readFloor(home: string): { wall_ms: number; cpu_ms: number } {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const db = new Database(join(home, 'state.db'), { readonly: true });
  const rows = db.prepare<[], { role: string; content: string | null; tool_calls: string | null }>(
    'SELECT * FROM messages',
  );
  for (const { role, content, tool_calls } of rows.iterate()) {
    if (tool_calls) jsonOrNull(tool_calls);
    if (role === 'tool' && content) jsonOrNull(content);
  }
  db.close();
  const { user, system } = process.cpuUsage(cpu);
  return { wall_ms: performance.now() - start, cpu_ms: (user + system) / 1000 };
}

/** The floor keeps only the messages in the system's file cache. This brings in the other table that an index reads. */
export function warmSessions(home: string): void {
  const db = new Database(join(home, 'state.db'), { readonly: true });
  for (const _row of db.prepare('SELECT * FROM sessions').raw().iterate());
  db.close();
}

/** Without free pages: an added turn can make SQLite merge Hermes's search tables, which leaves gigabytes of them. */
export function bytesInUse(home: string): number {
  const db = new Database(join(home, 'state.db'), { readonly: true });
  const read = (pragma: string) => Number(db.pragma(pragma, { simple: true }));
  const bytes = (read('page_count') - read('freelist_count')) * read('page_size');
  db.close();
  return bytes;
}

export function hermesInsights(hermes: string, home: string, days: number): Promise<number> {
  return timed(async () => {
    const { stdout } = await promisify(execFile)(hermes, ['insights', '--days', String(days)], {
      env: { ...process.env, HERMES_HOME: home },
    });
    // It exits with 0 when it fails.
    if (!stdout.includes('Sessions:')) throw new Error(`hermes insights gave no report:\n${stdout}`);
  });
}
