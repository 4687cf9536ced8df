import { plural } from '../../../shared/words.ts';
import { readCronJobs } from '../../hermes/cron.ts';
import { outcomeOf } from '../../outcomes/outcomes.ts';
import { buildMatcher } from '../../reflexes/match/matcher.ts';
import { changedSinceApproval } from '../../reflexes/registry/binding.ts';
import type { Reflex } from '../../reflexes/registry/reflexes.ts';
import { waitingItems } from '../../review/items.ts';
import { isUnchecked } from '../../review/reflex/upgrade.ts';
import type { Desk } from '../../store/desk.ts';
import { agreeingEpisodes, confidenceGate } from '../evidence.ts';
import { AGREEMENTS, liveGates } from '../moves.ts';
import { shadowRecord } from '../shadow.ts';
import { done, type LineStatus, todo, waiting } from './line.ts';

/** How far back to look for a run that could be confirmed. */
const LATEST_RUNS = 30;

function shutGates(desk: Desk, reflex: Reflex): string[] {
  return liveGates(desk, reflex).flatMap(({ open, code }) => (open ? [] : code));
}

function successorLine(desk: Desk, { id }: Reflex): LineStatus {
  const why =
    'An earlier release mined this version without learning what its steps should print, so it could act on unexpected output.';
  const item = waitingItems(desk).find(
    ({ origin, changes }) => origin === 'mined' && changes[0]?.subject_id === id,
  );
  return item
    ? todo(`${why} A version with checks is in the inbox.`, { do: 'review', proposal: item.id })
    : waiting(`${why} No version with checks is waiting.`);
}

export function approvalLine(desk: Desk, reflex: Reflex): LineStatus {
  const changed = changedSinceApproval(desk, reflex);
  if (changed.length === 0 && reflex.state !== 'live' && isUnchecked(desk, reflex))
    return successorLine(desk, reflex);
  if (changed.length === 0)
    return done(`Version ${reflex.version}, by ${reflex.approved_by.replace(/^operator:/, '')}.`);
  const item = waitingItems(desk).find(
    ({ kind, subject, form }) =>
      kind === 'reflex' && subject === reflex.name && (form === 'reapprove' || form === 'unreviewed'),
  );
  return todo(
    `Changed since it was approved: ${changed.join(', ')}.`,
    item ? { do: 'review', proposal: item.id } : null,
  );
}

/** Whether requests that it fits can be expected, and from where. */
function outlook(desk: Desk, { file }: Reflex): { open: boolean; detail: string } {
  const { cron_job } = file.when.scope;
  if (cron_job === undefined) return { open: true, detail: 'Each request that it fits is compared.' };
  const none = (why: string): { open: boolean; detail: string } => ({
    open: false,
    detail: `${why}, so no run will reach it.`,
  });
  const job = readCronJobs(desk.home.path).jobs.find(({ id }) => id === cron_job);
  if (!job) return none('Its job has been removed');
  if (!job.enabled) return none(`${job.name} is paused`);
  if (!buildMatcher([{ file }]).match(job.prompt, { now: desk.now() }).fit)
    return none(`The prompt of ${job.name} has been edited`);
  return {
    open: true,
    detail: `Each run of ${job.name} is compared${job.schedule && ` (${job.schedule})`}.`,
  };
}

function nextChance(desk: Desk, reflex: Reflex): string {
  return reflex.state === 'shadow'
    ? outlook(desk, reflex).detail
    : `It is compared only in shadow, and it is ${reflex.state}.`;
}

export function shadowLine(desk: Desk, reflex: Reflex): LineStatus {
  const { agreements, disagreements, unacknowledged } = shadowRecord(desk, reflex);
  const [decision] = unacknowledged;
  if (decision !== undefined) {
    const runs = plural(unacknowledged.length, 'run');
    return todo(`In ${runs} it differed from the model in a step that changes something.`, {
      do: 'acknowledge',
      decision,
    });
  }
  if (agreements >= AGREEMENTS)
    return done(`It agreed with the model in ${agreements} of ${plural(agreements + disagreements, 'run')}.`);
  if (reflex.been_live) return done('Not needed: this version has been live.');
  return waiting(
    `It must agree with the model in ${AGREEMENTS} runs, and has in ${agreements}. ${nextChance(desk, reflex)}`,
    shutGates(desk, reflex).join() === 'shadow_agreements' ? { do: 'waive' } : null,
  );
}

export function confirmedLine(desk: Desk, reflex: Reflex): LineStatus {
  if (!confidenceGate(desk, reflex).needs_confirmation)
    return done('A run like its own is known to have gone well.');
  const ran = desk.store
    .sql<string>(
      `SELECT episode_id FROM runs JOIN decisions USING (seq)
       WHERE reflex_id = ? AND hash = ? AND state = 'answered' AND wrong IS NULL AND episode_id IS NOT NULL
       ORDER BY seq DESC LIMIT ?`,
    )
    .pluck()
    .all(reflex.id, reflex.hash, LATEST_RUNS);
  const episode = [...ran, ...agreeingEpisodes(desk, reflex, LATEST_RUNS)].find(
    (id) => (outcomeOf(desk, id)?.outcome ?? 'failure') !== 'failure',
  );
  return episode === undefined
    ? waiting('There is no run to confirm yet.')
    : todo('A run with no error may still be wrong. Read one, and say that it was right.', {
        do: 'confirm',
        episode,
      });
}

/** `canServe`: the plugin and the switches let a request reach it. */
export function liveLine(desk: Desk, reflex: Reflex, canServe: boolean): LineStatus {
  const { state, state_reason } = reflex;
  const requests = outlook(desk, reflex);
  if (state === 'live') {
    if (!requests.open) return waiting(`It is live. ${requests.detail}`);
    return canServe
      ? done('It serves the requests that it fits.')
      : waiting('It is live, but may get no request until the lines above are done.');
  }
  const shut = shutGates(desk, reflex);
  if (state === 'suspended' || state === 'disabled') {
    const off = state === 'suspended' ? `Suspended: ${state_reason}` : 'It is disabled.';
    return shut.includes('changed_since_approval')
      ? waiting(off)
      : todo(off, { do: 'move', state: 'shadow' });
  }
  if (shut.length === 0 && !isUnchecked(desk, reflex))
    return todo(requests.open ? 'It is ready.' : `It is ready. ${requests.detail}`, {
      do: 'move',
      state: 'live',
    });
  const confidence = confidenceGate(desk, reflex);
  return waiting(confidence.successes_needed > 0 ? confidence.detail : 'After the lines above.');
}
