// Usage: npx tsx e2e/bench/reading.ts HOME
// Times the reading of a home into episodes beside the floor. It adds turns to the home: use a generated one.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readHistory } from '../../engine/episodes/read-history.ts';
import { indexForSearch, searchCondition } from '../../engine/episodes/search.ts';
import { jsonOrNull } from '../../engine/hermes/messages.ts';
import { Database } from '../../engine/sqlite.ts';
import { type Desk, openDesk } from '../../engine/store/desk.ts';
import { ran, reply, StateWriter, user } from '../support/state-writer.ts';

/** One thread reading every message row and parsing its JSON. */
export function readFloor(home: string): void {
  const db = new Database(join(home, 'state.db'), { readonly: true });
  const rows = db.prepare<[], { role: string; content: string | null; tool_calls: string | null }>(
    'SELECT * FROM messages',
  );
  for (const { role, content, tool_calls } of rows.iterate()) {
    if (tool_calls) jsonOrNull(tool_calls);
    if (role === 'tool' && content) jsonOrNull(content);
  }
  db.close();
}

function timed(work: () => unknown): { ms: number; cpu_ms: number } {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  work();
  const { user, system } = process.cpuUsage(cpu);
  return { ms: Math.round(performance.now() - start), cpu_ms: Math.round((user + system) / 1000) };
}

function readAll(desk: Desk): void {
  readHistory(desk, { shouldYield: () => false, progress: () => {} });
}

function timeOneTurn(desk: Desk): ReturnType<typeof timed> {
  const writer = new StateWriter(desk.home.path);
  writer.clock = Date.now() / 1000;
  writer.session(`bench_${Date.now()}`, [user('what is the date?'), ...ran('date'), reply('Today.')]);
  const time = timed(() => readAll(desk));
  writer.db.close();
  return time;
}

function measure(desk: Desk): void {
  const home = desk.home.path;
  readFloor(home);
  const floor = timed(() => readFloor(home));
  const first = timed(() => readAll(desk));
  const times = {
    floor,
    'first reading': first,
    'nothing new': timed(() => readAll(desk)),
    'one new turn': timeOneTurn(desk),
  };
  const indexing = timed(() => indexForSearch(desk));
  const { sql, params } = searchCondition(desk, 'the file');
  const search = timed(() =>
    desk.store.sql(`SELECT id FROM episodes WHERE ${sql} ORDER BY at DESC LIMIT 100`).all(params),
  );
  console.table({ ...times, 'search index': indexing, 'search for common words': search });
  desk.store.db.pragma('wal_checkpoint(TRUNCATE)');
  const share = (file: string) =>
    ((100 * statSync(join(desk.dir, file)).size) / statSync(join(home, 'state.db')).size).toFixed(1);
  console.log(
    `first reading: ${(first.ms / floor.ms).toFixed(1)} floors; peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
  );
  console.log(`of state.db: episodes ${share('episodes.db')}%, search ${share('index.db')}%`);
}

if (process.argv[1] === import.meta.filename) {
  if (!process.argv[2]) throw new Error('Usage: reading.ts HOME');
  const data = mkdtempSync(join(tmpdir(), 'reflex-desk-bench-'));
  const desk = openDesk(data, { name: 'default', path: resolve(process.argv[2]), sample: false });
  measure(desk);
  desk.store.close();
  rmSync(data, { recursive: true });
}
