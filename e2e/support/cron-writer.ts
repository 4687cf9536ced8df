import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../engine/sqlite.ts';
import { put } from './files.ts';

const HOUR_MS = 3_600_000;

/** The bodies of Hermes 0.19's output files, after the lines that they all begin with. */
export const OUTPUT = {
  reply: (reply: string, prompt = 'Report.') =>
    `**Schedule:** every 5m\n\n## Prompt\n\n${prompt}\n\n## Response\n\n${reply}\n`,
  error: (error: string) =>
    `**Schedule:** every 5m\n\n## Prompt\n\nReport.\n\n## Error\n\n\`\`\`\n${error}\n\`\`\`\n`,
  printed: (output: string) => `**Mode:** no_agent (script)\n\n---\n\n${output}\n`,
  scriptFailed: (error: string) => `**Mode:** no_agent (script)\n**Status:** script failed\n\n${error}\n`,
  gated: '\nScript gate returned `wakeAgent=false` — agent skipped.\n',
};

/** Writes `cron/` as Hermes 0.19 would, in a zone that is `offset` whole hours ahead of UTC. Times are in milliseconds. */
export class CronWriter {
  readonly #home: string;
  readonly #offset: number;

  constructor(home: string, offset = 0) {
    this.#home = home;
    this.#offset = offset;
    mkdirSync(join(home, 'cron'), { recursive: true });
  }

  iso(at: number): string {
    const local = new Date(at + this.#offset * HOUR_MS).toISOString();
    return local.replace('Z', `+${String(this.#offset).padStart(2, '0')}:00`);
  }

  /** "2026-12-24 12:00:00". */
  wall(at: number): string {
    return this.iso(at).slice(0, 19).replace('T', ' ');
  }

  sessionId(job: string, at: number): string {
    return `cron_${job}_${this.wall(at).replace(/[-:]/g, '').replace(' ', '_')}`;
  }

  /** Returns its path in the home. */
  output(job: string, at: number, body: string, name = job): string {
    const path = `cron/output/${job}/${this.wall(at).replace(' ', '_').replaceAll(':', '-')}.md`;
    const title = body.includes('\n## Error\n') ? `${name} (FAILED)` : name;
    put(
      this.#home,
      path,
      body && `# Cron Job: ${title}\n\n**Job ID:** ${job}\n**Run Time:** ${this.wall(at)}\n${body}`,
    );
    return path;
  }

  executions(runs: { job: string; from: number; to: number; error?: string }[]): void {
    const db = new Database(join(this.#home, 'cron', 'executions.db'));
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = OFF');
    db.exec(`CREATE TABLE IF NOT EXISTS executions (id TEXT PRIMARY KEY, job_id TEXT NOT NULL, source TEXT NOT NULL,
      process_id TEXT NOT NULL, pid INTEGER NOT NULL, process_started_at INTEGER, status TEXT NOT NULL,
      claimed_at TEXT NOT NULL, started_at TEXT, finished_at TEXT, error TEXT)`);
    const insert = db.prepare("INSERT INTO executions VALUES (?, ?, 'builtin', 'p', 1, 1, ?, ?, ?, ?, ?)");
    for (const { job, from, to, error = null } of runs)
      insert.run(
        randomUUID(),
        job,
        error ? 'failed' : 'completed',
        this.iso(from),
        this.iso(from),
        this.iso(to),
        error,
      );
    db.close();
  }

  jobs(...jobs: ({ id: string; last_run_at?: number } & Record<string, unknown>)[]): void {
    const written = jobs.map(({ last_run_at: at, ...job }) => ({
      deliver: 'telegram',
      ...(at && { last_run_at: this.iso(at), last_status: 'ok' }),
      ...job,
    }));
    put(this.#home, 'cron/jobs.json', JSON.stringify({ jobs: written }));
  }
}
