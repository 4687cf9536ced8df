import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reply, type Row, StateWriter, tool, user } from '../support/state-writer.ts';
import type { History } from './history.ts';
import { type Run, skillText } from './run.ts';

/** Hermes's system prompt and tool schemas, which go with every request. */
const PREAMBLE_TOKENS = 6500;

function tokensOf(rows: Row[]): { input_tokens: number; output_tokens: number; api_call_count: number } {
  const usage = { input_tokens: 0, output_tokens: 0, api_call_count: 0 };
  let context = PREAMBLE_TOKENS;
  for (const row of rows) {
    const size = Math.ceil(String(row.tool_calls ?? row.content).length / 4);
    if (row.role === 'assistant') {
      usage.input_tokens += context;
      usage.output_tokens += size;
      usage.api_call_count++;
    }
    context += size;
  }
  return usage;
}

function writeRun(state: StateWriter, { id, job }: History, run: Run): void {
  const { at } = run.occasion;
  const stamp = at.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
  const rows = [
    user(run.message),
    ...run.calls.flatMap((call, n) => tool(call.tool, call.args, call.result, `call_${id}${stamp}${n}`)),
    ...(run.reply === null ? [] : [reply(run.reply)]),
  ];
  state.clock = at.getTime() / 1000;
  state.session(`cron_${id}_${stamp}`, rows, {
    source: 'cron',
    title: `${job.name} · ${stamp}`,
    ended_at: state.clock + 3 * rows.length + 1,
    end_reason: 'cron_complete',
    message_count: rows.length,
    tool_call_count: run.calls.length,
    ...tokensOf(rows),
  });
}

function jobRecord({ id, job, runs }: History, deliver: string): object {
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) throw new Error(`${job.name} has no runs.`);
  const { at, prompt, workdir } = last.occasion;
  const display = `every ${job.every}m`;
  return {
    id,
    name: job.name,
    prompt,
    skills: [],
    script: job.script ?? null,
    no_agent: false,
    schedule: { kind: 'interval', minutes: job.every, display },
    schedule_display: display,
    repeat: { times: null, completed: runs.length },
    enabled: true,
    state: 'scheduled',
    created_at: first.occasion.at.toISOString(),
    next_run_at: new Date(at.getTime() + job.every * 60_000).toISOString(),
    last_run_at: at.toISOString(),
    last_status: last.reply === null ? 'error' : 'ok',
    deliver,
    workdir,
  };
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Adds the jobs, their runs and the skills that they load to a home, as Hermes 0.19 stores them. */
export function addHistories(home: string, histories: History[], deliver = 'local'): void {
  const runs = histories
    .flatMap((history) => history.runs.map((run) => ({ history, run })))
    .sort((a, b) => a.run.occasion.at.getTime() - b.run.occasion.at.getTime());
  const state = new StateWriter(home);
  state.db.transaction(() => runs.forEach(({ history, run }) => writeRun(state, history, run)))();
  state.db.close();

  const loads = runs.flatMap(({ run }) => run.calls).filter((call) => call.tool === 'skill_view');
  for (const name of new Set(loads.map(({ args }) => String(args.name))))
    write(join(home, 'skills', name, 'SKILL.md'), skillText(name));

  const file = join(home, 'cron', 'jobs.json');
  const listed = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as { jobs: object[] }) : null;
  const jobs = [...(listed?.jobs ?? []), ...histories.map((history) => jobRecord(history, deliver))];
  write(file, JSON.stringify({ ...listed, jobs }, null, 2));
}
