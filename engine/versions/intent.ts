import { existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { THE_DESK } from '../../shared/actor.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { withJobsLock } from '../hermes/file-lock.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { tryLock } from '../store/lock.ts';
import { inverse } from '../text/splices.ts';
import { modeOf, sameContent } from './snapshots.ts';
import {
  apply,
  changedMeanwhile,
  discardTemp,
  holds,
  prepare,
  pruneFolders,
  removeIfEmpty,
  type WriteStep,
} from './steps.ts';

/** A write as the journal holds it: enough to undo any part of it. */
export interface Intent {
  id: string;
  action: string;
  subject: string;
  steps: WriteStep[];
  /** Folders to rename, after the steps. */
  moves: { from: string; to: string }[];
  /** Folders that did not exist before, deepest first. */
  created: string[];
  /** It rewrites Hermes's jobs, so undoing it takes Hermes's lock too. */
  jobs?: boolean;
}

const LOCK_WAIT_MS = 30_000;

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

export function carryOut(desk: Desk, intent: Intent): void {
  for (const step of intent.steps) prepare(desk, step);
  for (const step of intent.steps) apply(step);
  for (const step of intent.steps)
    if (!holds(step, step.after)) throw changedMeanwhile(join(step.root, step.path));
  for (const { from, to } of intent.moves) move(from, to);
}

/** False if somebody else has written the file since, so that it stays as it is. */
function undoStep(desk: Desk, step: WriteStep): boolean {
  // Anything else there is the old file, or someone else's edit, which must stay.
  const ours = holds(step, step.after);
  const onlyMode = ours && sameContent(step.before, step.after);
  const untouched = onlyMode && (lstatSync(join(step.root, step.path)).mode & 0o777) === modeOf(step.before);
  if (ours && !untouched) {
    const reverse = {
      ...step,
      before: step.after,
      after: step.before,
      splices: step.splices && inverse(step.splices),
    };
    prepare(desk, reverse);
    apply(reverse);
  } else if (!step.before) pruneFolders(step);
  return ours || holds(step, step.before);
}

/** Safe to repeat, and to cut short. Returns the files that it had to leave. */
export function undoIntent(desk: Desk, intent: Intent): string[] {
  for (const { from, to } of intent.moves) if (existsSync(to) && !existsSync(from)) move(to, from);
  for (const step of intent.steps) discardTemp(step);
  const left: string[] = [];
  for (const step of intent.steps.toReversed()) if (!undoStep(desk, step)) left.push(step.path);
  for (const folder of intent.created) removeIfEmpty(folder);
  return left;
}

export function journal(desk: Desk, intent: Intent): void {
  desk.store.sql('INSERT INTO intents VALUES (?, ?)').run(intent.id, JSON.stringify(intent));
}

export function closeIntent(desk: Desk, intent: Intent): void {
  desk.store.sql('DELETE FROM intents WHERE id = ?').run(intent.id);
}

/** An open intent was never committed, so nobody was told that it was done: it is undone. */
function recover(desk: Desk): void {
  for (const row of desk.store.sql<{ intent: string }>('SELECT intent FROM intents').all()) {
    const intent = JSON.parse(row.intent) as Intent;
    const undo = (): string[] => undoIntent(desk, intent);
    let left: string[];
    try {
      left = intent.jobs ? withJobsLock(desk.home.path, undo) : undo();
    } catch (error) {
      const what = `An interrupted ${intent.action} of ${intent.subject}`;
      throw new Refusal(
        'open_intent',
        `${what} cannot be undone yet: ${messageOf(error)}. Fix that, and the desk will finish.`,
      );
    }
    desk.store.transaction('desk', () => {
      closeIntent(desk, intent);
      const but = left.length > 0 ? `, except in what has been written since: ${left.join(', ')}` : '';
      const reason = `An interrupted ${intent.action} was undone${but}`;
      audit(desk, THE_DESK, {
        action: 'recover',
        subject: intent.subject,
        reason,
        detail: { batch: intent.id },
      });
    });
  }
}

const holding = new WeakSet<Desk>();

/** One scan or write at a time, across processes, and never over a half-done write. It nests. */
export function withWriteLock<T>(desk: Desk, work: () => T): T {
  if (holding.has(desk)) return work();
  const release = tryLock(join(desk.dir, 'write.lock'), LOCK_WAIT_MS);
  if (!release) throw new Refusal('busy', 'Another Reflex Desk is still writing to this home. Try again.');
  holding.add(desk);
  try {
    recover(desk);
    return work();
  } finally {
    holding.delete(desk);
    release();
  }
}

/** Waits out a write that another process has begun, and undoes it if that process has died. */
export function settleWrites(desk: Desk): void {
  if (desk.store.sql('SELECT 1 FROM intents').get()) withWriteLock(desk, () => {});
}
