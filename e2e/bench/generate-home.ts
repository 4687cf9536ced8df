// Usage: npx tsx e2e/bench/generate-home.ts FOLDER [SESSIONS]
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../shared/group-by.ts';
import { CronWriter, OUTPUT } from '../support/cron-writer.ts';
import { type Row, StateWriter, user } from '../support/state-writer.ts';
import { Invention } from './invention.ts';
import { cronRun, humanTurn, inventJob, inventSkill, type Job, type Skill } from './workload.ts';

/** A heavy operator's home, with about 1.3 million messages. Skills and staged writes scale with the sessions. */
export const FULL_SIZE = { sessions: 55_000, skills: 500, pending: 200 };
const JOBS = 28;
const DAYS = 240;

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function writeFiles(home: string, make: Invention, skills: Skill[], jobs: Job[], pending: number): void {
  write(join(home, 'config.yaml'), 'skills:\n  write_approval: true\n');
  for (const [i, { name, text }] of skills.entries())
    write(join(home, 'skills', `group-${i % 20}`, name, 'SKILL.md'), text);
  const listed = jobs.map(({ id, prompt, skill }) => ({
    id,
    name: make.words(2),
    prompt,
    skills: skill ? [skill.name] : [],
    schedule: { kind: 'interval', minutes: 60, display: 'every 1h' },
    schedule_display: 'every 1h',
    // Far enough ahead that no job falls overdue while the home is in use.
    next_run_at: new Date(Date.now() + DAYS * 86_400_000).toISOString(),
    enabled: true,
  }));
  write(join(home, 'cron', 'jobs.json'), JSON.stringify({ jobs: listed }));
  for (const { name } of skills.slice(0, pending)) {
    const payload = {
      action: 'patch',
      name,
      old_string: '1. Run',
      new_string: `1. ${make.words(6)}, then run`,
    };
    const record = {
      id: make.hex(8),
      subsystem: 'skills',
      action: 'patch',
      summary: `patch ${name}`,
      origin: 'background_review',
      created_at: Date.now() / 1000,
      payload,
    };
    write(join(home, 'pending', 'skills', `${record.id}.json`), JSON.stringify(record));
  }
}

interface CronRun {
  job: string;
  from: number;
  to: number;
  body: string;
}

/** Hermes keeps 50 outputs of each job, and 1,000 executions in all. */
function writeCronFiles(home: string, runs: CronRun[]): void {
  const cron = new CronWriter(home);
  for (const [job, own] of groupBy(runs, (run) => run.job))
    for (const { to, body } of own.slice(-50)) cron.output(job, to, body);
  cron.executions(runs.slice(-1000));
}

function counters(rows: Row[], make: Invention): Row {
  const calls = rows.filter((row) => row.role === 'assistant').length;
  const input_tokens = calls * make.between(6000, 20_000);
  return {
    message_count: rows.length,
    tool_call_count: rows.filter((row) => row.role === 'tool').length,
    api_call_count: calls,
    input_tokens,
    output_tokens: calls * 150,
    estimated_cost_usd: input_tokens * 3e-6,
    cost_status: 'estimated',
  };
}

function stampOf(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '_');
}

/** Most chats are short. Long ones are compacted, which writes their head and tail again. */
function writeChat(writer: StateWriter, make: Invention, skills: Skill[], fields: Row): void {
  const id = `${stampOf(writer.clock)}_${make.hex(6)}`;
  const turns = Array.from({ length: make.chance(0.2) ? make.between(6, 14) : make.between(1, 3) }, () =>
    humanTurn(make, skills),
  );
  const who: Row = make.chance(0.3)
    ? { cwd: '/home/op/work' }
    : { source: 'telegram', user_id: String(make.between(1, 4)), chat_type: 'dm' };
  writer.session(id, [], { ...fields, ...who, ...counters(turns.flat(), make) });
  for (const [i, rows] of turns.entries()) {
    writer.append(id, rows);
    if (i < 4 || i % 2 === 1) continue;
    writer.db
      .prepare('UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active')
      .run(id);
    const summary = user(`[CONTEXT COMPACTION] ${make.words(300)}\n--- END OF CONTEXT SUMMARY ---`);
    writer.append(id, [...(turns[0] ?? []), summary, ...turns.slice(i - 2, i + 1).flat()], 0.001);
  }
}

/**
 * Takes out Hermes's search triggers, which write a segment per row. The function returned fills the word index in bulk, and
 * puts them back. The trigram index stays empty: nothing that is measured reads it, and it would take ten minutes to fill.
 */
function deferSearch({ db }: StateWriter): () => void {
  const triggers = db
    .prepare<[], { name: string; sql: string }>("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'")
    .all();
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
  return () => {
    db.exec(`
      INSERT INTO messages_fts (messages_fts, rank) VALUES ('hashsize', 200000000), ('automerge', 0), ('crisismerge', 500);
      INSERT INTO messages_fts (rowid, content)
        SELECT id, coalesce(content, '') || ' ' || coalesce(tool_name, '') || ' ' || coalesce(tool_calls, '') FROM messages`);
    for (const { sql } of triggers) db.exec(sql);
  };
}

/** Writes a home with Hermes 0.19's own schema, search tables included: nine sessions in ten are cron runs. */
export function generateHome(home: string, sessions: number): { messages: number; bytes: number } {
  if (existsSync(join(home, 'state.db')))
    throw new Error(`${home} already has a state.db. Give a new folder.`);
  const make = new Invention(20_261_225);
  const scaled = (full: number) => Math.max(10, Math.round((full * sessions) / FULL_SIZE.sessions));
  const skills = Array.from({ length: scaled(FULL_SIZE.skills) }, (_, i) => inventSkill(make, i));
  const jobs = Array.from({ length: JOBS }, (_, i) => inventJob(make, skills, i));
  writeFiles(home, make, skills, jobs, scaled(FULL_SIZE.pending));
  const writer = new StateWriter(home);
  const [end, system_prompt] = [Date.now() / 1000 - 7200, make.lines(12_000)];
  const cronRuns: CronRun[] = [];
  const fillSearch = deferSearch(writer);
  writer.db.exec(
    'PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000; BEGIN',
  );
  for (let i = 0; i < sessions; i++) {
    writer.clock = end - (DAYS * 86_400 * (sessions - i)) / sessions;
    const fields = {
      system_prompt,
      model: i < sessions / 2 ? 'model-a' : 'model-b',
      ended_at: writer.clock + 900,
    };
    if (make.chance(0.9)) {
      const job = make.favourite(jobs);
      const rows = cronRun(make, job);
      const from = Math.round(writer.clock * 1000);
      writer.session(`cron_${job.id}_${stampOf(writer.clock)}`, rows, {
        ...fields,
        source: 'cron',
        ...counters(rows, make),
      });
      const body = OUTPUT.reply(String(rows.at(-1)?.content), job.prompt);
      cronRuns.push({ job: job.id, from, to: Math.round(writer.clock * 1000) + 1000, body });
    } else writeChat(writer, make, skills, fields);
    if (i % 500 === 499) writer.db.exec('COMMIT; BEGIN');
  }
  writer.db.exec('COMMIT');
  fillSearch();
  writeCronFiles(home, cronRuns);
  writer.db.pragma('journal_mode = WAL');
  const messages = writer.db.prepare<[], number>('SELECT count(*) FROM messages').pluck().get() ?? 0;
  writer.db.close();
  return { messages, bytes: statSync(join(home, 'state.db')).size };
}

if (process.argv[1] === import.meta.filename) {
  const [home, size = String(FULL_SIZE.sessions)] = process.argv.slice(2);
  if (!home || !/^[1-9]\d*$/.test(size)) throw new Error('Usage: generate-home.ts FOLDER [SESSIONS]');
  console.log(generateHome(home, Number(size)));
}
