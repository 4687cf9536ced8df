import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { format } from 'date-fns/format';
import type { Home } from '../../shared/home.ts';
import { DAY_MS } from '../../shared/time.ts';
import { Database } from '../sqlite.ts';
import { fileText } from '../text/decode.ts';

/** Where the recording's commands ran. */
const RECORDED = { work: '/home/op/work', home: '/home/op/.hermes' };

interface Move {
  /** Whole days, so that the 07:00 job stays at 07:00. */
  shiftMs: number;
  work: string;
}

function moveHistory(file: string, to: typeof RECORDED, now: Date): Move {
  const db = new Database(file);
  try {
    const last = db.prepare('SELECT max(timestamp) * 1000 FROM messages').pluck().get() as number;
    const shiftMs = Math.floor((now.getTime() - last) / DAY_MS) * DAY_MS;
    db.function('moved', (text: unknown) =>
      typeof text === 'string'
        ? text.replaceAll(RECORDED.work, () => to.work).replaceAll(RECORDED.home, () => to.home)
        : text,
    );
    db.prepare(
      'UPDATE sessions SET started_at = started_at + @by, ended_at = ended_at + @by, cwd = @work',
    ).run({ by: shiftMs / 1000, work: to.work });
    db.prepare('UPDATE messages SET timestamp = timestamp + ?').run(shiftMs / 1000);
    db.exec(`UPDATE messages SET content = moved(content), tool_calls = moved(tool_calls)
             WHERE content LIKE '%/home/op/%' OR tool_calls LIKE '%/home/op/%'`);
    return { shiftMs, work: to.work };
  } finally {
    db.close();
  }
}

function moveJson(file: string, { shiftMs, work }: Move): void {
  const moved: unknown = JSON.parse(fileText(file), (key, value: unknown) => {
    if (key === 'workdir') return work;
    if (!key.endsWith('_at')) return value;
    if (typeof value === 'number') return value + shiftMs / 1000;
    return typeof value === 'string' ? new Date(Date.parse(value) + shiftMs).toISOString() : value;
  });
  writeFileSync(file, JSON.stringify(moved, null, 2));
}

/** An output file tells the time in its name and its header, in the machine's zone. The recording's was UTC. */
function moveOutputs(folder: string, { shiftMs }: Move): void {
  const outputs = readdirSync(folder).map((name) => ({ name, text: fileText(join(folder, name)) }));
  for (const { name } of outputs) rmSync(join(folder, name));
  for (const { name, text } of outputs) {
    const at = Date.parse(`${name.slice(0, 10)}T${name.slice(11, 19).replaceAll('-', ':')}Z`) + shiftMs;
    writeFileSync(
      join(folder, `${format(at, 'yyyy-MM-dd_HH-mm-ss')}.md`),
      text.replace(/(?<=^\*\*Run Time:\*\* ).*/m, format(at, 'yyyy-MM-dd HH:mm:ss')),
    );
  }
}

function unpack(source: string, draft: string, final: string, now: Date): void {
  cpSync(source, draft, { recursive: true });
  // Archives and installers may drop the executable bit.
  const bin = join(draft, 'work', 'bin');
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  const home = join(draft, 'home');
  // The paths go inside JSON text, where a backslash would need escaping.
  const at = (name: string): string => join(final, name).replaceAll('\\', '/');
  const move = moveHistory(join(home, 'state.db'), { home: at('home'), work: at('work') }, now);
  const staged = readdirSync(join(home, 'pending', 'skills')).map((name) => `pending/skills/${name}`);
  for (const file of ['cron/jobs.json', 'skills/.usage.json', ...staged]) moveJson(join(home, file), move);
  const outputs = join(home, 'cron', 'output');
  for (const job of readdirSync(outputs)) moveOutputs(join(outputs, job), move);
}

/** The sample home and its work folder, unpacked into the desk's folder on first use with its dates moved up to `now`. */
export function sampleHome(source: string, dataDir: string, now: Date): Home {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const final = join(realpathSync(dataDir), 'sample');
  if (!existsSync(final)) {
    const draft = mkdtempSync(`${final}-`);
    try {
      unpack(source, draft, final, now);
      // Another process may have unpacked it meanwhile.
      if (!existsSync(final)) renameSync(draft, final);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return { name: 'Sample home', path: join(final, 'home'), sample: true };
}
