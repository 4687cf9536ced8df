import { join } from 'node:path';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import { type Estimate, TaskRun } from '../../shared/evaluation.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { type ToolRunner, Player } from '../hermes/player.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { tryLock } from '../store/lock.ts';
import { newSubjectId } from '../versions/subjects.ts';
import type { Complete } from './replies.ts';
import { ScratchHome } from './trials/scratch-home.ts';

/** What a running task has to work with. */
export interface Work {
  desk: Desk;
  actor: Actor;
  model: string;
  task: Readonly<TaskRun>;
  scratch: ScratchHome;
  player: Pick<Player, 'play'>;
  complete: Complete;
  report(fields: Partial<TaskRun>): void;
}

/** A task that has been checked and costed, and has spent nothing. */
export interface TaskPlan extends Pick<TaskRun, 'kind' | 'subject' | 'proposal_id'> {
  estimate: Omit<Estimate, 'budget'>;
  /** Gives the task's last word. */
  run(work: Work): Promise<string>;
}

const POLL_MS = 200;
const OUTAGES_IN_A_ROW = 4;
const NO_HANDS: ToolRunner = {
  call: async () => '{"error": "There are no tools here."}',
  shell: async () => '',
  note: () => {},
};

const lockOf = (desk: Desk): string => join(desk.dir, 'job.lock');

export function usualBudget({ estimate }: TaskPlan): number {
  return Math.ceil((2 * estimate.tokens) / 1000) * 1000;
}

export function isAnyRunning(desk: Desk): boolean {
  const release = tryLock(lockOf(desk));
  release?.();
  return release === null;
}

/** The latest that fits a condition. One that says it is running while nobody holds the lock died with its process. */
export function findTask(desk: Desk, where = '1', ...values: unknown[]): TaskRun | null {
  const read = (): { job: string; last: number } | undefined =>
    desk.store
      .sql<{ job: string; last: number }>(
        `SELECT job, rowid = (SELECT max(rowid) FROM jobs) AS last FROM jobs WHERE ${where} ORDER BY rowid DESC LIMIT 1`,
      )
      .get(...values);
  const row = read();
  if (!row) return null;
  const task = TaskRun.parse(JSON.parse(row.job));
  if (task.state !== 'running' || (row.last && isAnyRunning(desk))) return task;
  // It may have ended between the two looks.
  if (read()?.job !== row.job) return findTask(desk, where, ...values);
  return { ...task, state: 'failed', note: 'It stopped when the desk was closed.' };
}

export function getTask(desk: Desk, id: string): TaskRun {
  const task = findTask(desk, 'id = ?', id);
  if (task) return task;
  throw new Refusal('no_task', `There is no task ${id}.`);
}

export function cancelTask(desk: Desk, id: string): void {
  desk.store.sql('UPDATE jobs SET cancelled = 1 WHERE id = ?').run(getTask(desk, id).id);
}

function watchForCancel(desk: Desk, id: string, stop: AbortController): NodeJS.Timeout {
  return setInterval(() => {
    try {
      if (desk.store.sql('SELECT 1 FROM jobs WHERE id = ? AND cancelled').get(id))
        stop.abort(new Refusal('cancelled', 'Cancelled.'));
    } catch (error) {
      // The operator has opened another home.
      stop.abort(error);
    }
  }, POLL_MS);
}

/** Gives up on a provider that is down, instead of waiting out every run. */
function patient(player: Player): Work['player'] {
  let outages = 0;
  return {
    async play(order, tools) {
      const played = await player.play(order, tools);
      outages = played.error === null ? 0 : outages + 1;
      if (outages < OUTAGES_IN_A_ROW) return played;
      throw new Refusal(
        'outage',
        `The provider failed ${outages} times in a row, which counts against nothing: ${played.error}`,
      );
    },
  };
}

async function carryOut(
  desk: Desk,
  actor: Actor,
  plan: TaskPlan,
  task: TaskRun,
  timeoutMs: number,
): Promise<Partial<TaskRun>> {
  const stop = new AbortController();
  const report = (fields: Partial<TaskRun>): void => save(desk, Object.assign(task, fields));
  const spend = (tokens: number): void => {
    report({ tokens: task.tokens + tokens });
    if (task.tokens >= task.budget)
      stop.abort(
        new Refusal(
          'over_budget',
          `Stopped at the budget of ${task.budget.toLocaleString('en')} tokens. Raise it to finish.`,
        ),
      );
  };
  const scratch = new ScratchHome(desk);
  const hermes = new Player(desk.home.path, scratch.path, { signal: stop.signal, timeoutMs, spend });
  const player = patient(hermes);
  const complete: Complete = (request) =>
    player.play(
      { request, cwd: scratch.work, tools: false, preload: null, recorded_tools: [], max_model_calls: 3 },
      NO_HANDS,
    );
  const watching = watchForCancel(desk, task.id, stop);
  try {
    const note = await plan.run({
      desk,
      actor,
      model: plan.estimate.model,
      task,
      scratch,
      player,
      complete,
      report,
    });
    return { state: 'done', note, total: task.done };
  } finally {
    clearInterval(watching);
    await hermes.close();
    scratch.remove();
  }
}

function save(desk: Desk, task: TaskRun): void {
  desk.store.sql('UPDATE jobs SET job = ? WHERE id = ?').run(JSON.stringify(task), task.id);
}

function endedBy(error: unknown): Partial<TaskRun> {
  const code = error instanceof Refusal ? error.code : '';
  return { state: code === 'cancelled' || code === 'over_budget' ? code : 'failed', note: messageOf(error) };
}

/** Returns at once. One task runs in a home at a time, whichever process started it. */
export function startTask(
  desk: Desk,
  actor: Actor,
  plan: TaskPlan,
  limits: { budget?: number; timeout_s: number },
): TaskRun {
  requireOperator(actor, "spend the model's tokens");
  const release = tryLock(lockOf(desk), 100);
  if (!release)
    throw new Refusal('busy', 'The model is busy with another task of the desk. Wait for it, or cancel it.');
  const { kind, subject, proposal_id, estimate } = plan;
  const task: TaskRun = {
    id: newSubjectId(),
    kind,
    subject,
    proposal_id,
    state: 'running',
    note: 'Starting Hermes',
    done: 0,
    total: estimate.runs,
    tokens: 0,
    budget: limits.budget ?? usualBudget(plan),
    started_at: desk.now().toISOString(),
    evaluation_id: null,
    improvement: null,
  };
  try {
    desk.store.transaction('desk', () => {
      desk.store
        .sql('INSERT INTO jobs (id, kind, subject, proposal_id, job) VALUES (?, ?, ?, ?, ?)')
        .run(task.id, kind, subject, proposal_id, JSON.stringify(task));
      const reason = `Up to ${plural(estimate.runs, 'run')} on ${estimate.model}, within ${task.budget} tokens`;
      audit(desk, actor, {
        action: `start_${kind}`,
        subject,
        reason,
        detail: { job: task.id, proposal: proposal_id ?? undefined },
      });
    });
  } catch (error) {
    release();
    throw error;
  }
  void carryOut(desk, actor, plan, task, limits.timeout_s * 1000)
    .catch(endedBy)
    .then((ending) => save(desk, { ...task, ...ending }))
    // With the store closed there is nowhere to write, and `findTask` reports the task as stopped.
    .catch(() => {})
    .finally(release);
  return { ...task };
}
