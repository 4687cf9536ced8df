import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { JobLoss } from '../../../shared/job-edit.ts';
import { messageOf, Refusal } from '../../../shared/reason.ts';
import { findInstallation } from '../../hermes/installation.ts';
import { type Messenger, sendMessage } from '../../hermes/send.ts';
import type { Desk } from '../../store/desk.ts';
import { tryLock } from '../../store/lock.ts';
import { listIncidents, listJobs } from '../listing.ts';
import { dueChanges, freshLedger } from './due.ts';
import { changeOutbox, messageSettings, type Outbox, readOutbox } from './settings.ts';
import { messageFor, testMessage } from './wording.ts';

/** A job that is gone opens no incident. The inbox knows of it. */
type LossesOf = (desk: Desk) => JobLoss[];

/** After these, every hour. */
const RETRY_MINUTES = [1, 5, 15];

export function senderFor(desk: Desk): Messenger {
  if (desk.home.sample) throw new Refusal('sample_home', 'The sample home sends no messages.');
  const executable = findInstallation(desk.home.path)?.executable ?? readOutbox(desk).hermes;
  if (executable) return { executable, homePath: desk.home.path };
  throw new Refusal(
    'no_hermes',
    'Hermes was not found. Put `hermes` on the PATH, or name it in REFLEX_DESK_HERMES.',
  );
}

function targetOf(desk: Desk, asked: string | undefined): string {
  const target = asked ?? messageSettings.read(desk).target;
  if (target) return target;
  throw new Refusal(
    'no_target',
    'Say where messages go.',
    '`reflex-desk messages targets` lists the choices.',
  );
}

/** The index must be up to date, or what it has yet to find would be told as news. */
export function switchMessages(desk: Desk, actor: Actor, change: { on: boolean; target?: string }): void {
  // Unlike routing, off is not the safe side: it would let the agent hide a failing job.
  requireOperator(actor, 'change where or whether messages are sent');
  desk.store.transaction('desk', () => {
    const wasOn = messageSettings.read(desk).on;
    const target = change.on ? targetOf(desk, change.target) : change.target;
    const hermes = change.on ? senderFor(desk).executable : null;
    messageSettings.change(desk, actor, { on: change.on, ...(target && { target }) });
    const ledger = change.on ? freshLedger(listIncidents(desk), desk.now()) : null;
    changeOutbox(desk, { hermes, failure: null, ...(wasOn !== change.on && { ledger }) });
  });
}

export async function sendTest(desk: Desk, actor: Actor, asked?: string): Promise<string> {
  requireOperator(actor, 'send a test message');
  const target = targetOf(desk, asked);
  await sendMessage(senderFor(desk), target, testMessage(desk.home));
  // What waits need not wait any longer.
  const { failure } = readOutbox(desk);
  if (failure && target === messageSettings.read(desk).target)
    changeOutbox(desk, { failure: { ...failure, retry_at: desk.now().toISOString() } });
  return target;
}

function failedAgain(last: Outbox['failure'], error: unknown, now: Date): Outbox['failure'] {
  const [at, tries] = [now.toISOString(), last?.tries ?? 0];
  const retry_at = new Date(now.getTime() + (RETRY_MINUTES[tries] ?? 60) * 60_000).toISOString();
  return { at, first_at: last?.first_at ?? at, error: messageOf(error), tries: tries + 1, retry_at };
}

async function sendLocked(desk: Desk, target: string, lossesOf: LossesOf): Promise<void> {
  const { ledger, failure } = readOutbox(desk);
  const now = desk.now();
  // A failure that seems to lie ahead means that the clock was set back.
  const waits = failure && failure.at <= now.toISOString() && now.toISOString() < failure.retry_at;
  if (!ledger || waits) return;
  const lost = lossesOf(desk).filter(({ id, at }) => at >= ledger.since && !ledger.losses.includes(id));
  const losses = [...ledger.losses, ...lost.map(({ id }) => id)];
  const { due, next } = dueChanges(listIncidents(desk), { ...ledger, losses }, now);
  let outcome: Partial<Outbox> = { ledger: next, failure: null };
  if (due.length === 0 && !failure && isDeepStrictEqual(next, ledger)) return;
  try {
    if (due.length + lost.length > 0) {
      await sendMessage(senderFor(desk), target, messageFor(due, lost, listJobs(desk), desk.home));
      outcome.last_sent_at = desk.now().toISOString();
    }
  } catch (error) {
    outcome = { failure: failedAgain(failure, error, desk.now()) };
  }
  // The operator may have switched meanwhile.
  if (readOutbox(desk).ledger?.since === ledger.since) changeOutbox(desk, outcome);
}

/** Sends what is due, if messages are on. Call it once indexing has finished. Of several processes, one sends. */
export async function sendDueMessages(desk: Desk, lossesOf: LossesOf): Promise<void> {
  const { on, target } = messageSettings.read(desk);
  const release = on && target && tryLock(join(desk.dir, 'messages.lock'));
  if (release) await sendLocked(desk, target, lossesOf).finally(release);
}
