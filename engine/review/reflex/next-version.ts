import { THE_DESK } from '../../../shared/actor.ts';
import type { Candidate } from '../../../shared/candidate.ts';
import { isOffer, isWaiting } from '../../../shared/proposal.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { plural } from '../../../shared/words.ts';
import { getEpisode } from '../../episodes/episodes.ts';
import { historyOfJob, jobFinder } from '../../reflexes/learn/mining/job-history.ts';
import { withRecurringExits } from '../../reflexes/learn/versions/exits.ts';
import { inPlaceOf } from '../../reflexes/learn/versions/relearned.ts';
import { buildMatcher } from '../../reflexes/match/matcher.ts';
import { parseReflex, requireReflex } from '../../reflexes/program/file/parse.ts';
import { printReflex } from '../../reflexes/program/file/print.ts';
import type { Reflex } from '../../reflexes/registry/reflexes.ts';
import { readCursor, writeCursor } from '../../store/cursors.ts';
import type { Desk } from '../../store/desk.ts';
import { blobText, snapshotText } from '../../versions/snapshots.ts';
import { isOperatorsOwn } from '../forgotten.ts';
import { addItem, digest, findItem, type Item, saveItem, waitingItems, withdrawItem } from '../items.ts';
import { reflexChange } from '../reflex-changes.ts';

const WEEK_MS = 7 * DAY_MS;

/** Why a version is proposed. Its `source_key` is this, and then its candidate's `evidence_key`. */
type Cause = 'prompt' | 'exits';

interface Version {
  yaml: string;
  summary: string;
}

interface Case {
  desk: Desk;
  reflex: Reflex;
  candidate: Candidate;
  learned: ReflexFile;
  /** The earlier versions of the same cause that the operator rejected. */
  rejected: Item[];
}

const causeOf = ({ source_key }: Item): string | undefined => source_key?.split(' ')[0];

function afterPromptEdit({ reflex, candidate, learned, rejected }: Case): Version | null {
  const wasRejected = rejected.some(({ source_key }) => source_key?.endsWith(candidate.evidence_key));
  if (wasRejected || candidate.backtest.gate === 'failed') return null;
  return {
    yaml: printReflex(inPlaceOf(reflex.file, learned)),
    summary: `The job's prompt was edited, so this reflex no longer fires. This version is learned from ${plural(candidate.episodes.length, 'run')} since.`,
  };
}

function fromExits({ desk, reflex, candidate, learned, rejected }: Case): Version | null {
  const job = jobFinder(desk)(candidate.cron_job ?? '');
  if (!job) return null;
  const files = rejected.flatMap(({ changes }) => {
    const parsed = parseReflex(snapshotText(desk, changes[0]?.mined ?? null) ?? '');
    return parsed.ok ? [parsed.file] : [];
  });
  const widened = withRecurringExits(
    { yaml: blobText(desk, reflex.hash), file: reflex.file },
    { history: historyOfJob(desk, job), learned, since: reflex.approved_at, rejected: files },
  );
  if (!widened) return null;
  const { yaml, added, gained } = widened;
  const branches = added === 1 ? 'a new branch' : `${added} new branches`;
  return {
    yaml,
    summary: `With ${branches}, it would have answered ${plural(gained, 'run')} that it left to the model.`,
  };
}

function versionsOffered(desk: Desk, { id }: Candidate): { offered: Item[]; nextId: string } {
  const ids = desk.store.sql<string>('SELECT id FROM proposals WHERE id GLOB ?').pluck().all(`${id}-v*`);
  const last = Math.max(1, ...ids.map((each) => Number(each.slice(id.length + 2))));
  return { offered: ids.flatMap((each) => findItem(desk, each) ?? []), nextId: `${id}-v${last + 1}` };
}

function fitsThePrompt(desk: Desk, { file }: Reflex, { episodes }: Candidate): boolean {
  const run = getEpisode(desk, episodes.at(-1)?.id ?? '');
  return !run || Boolean(buildMatcher([{ file }]).match(run.request, { now: new Date(run.at) }).fit);
}

/**
 * Puts what mining has learned of a job to the operator as its reflex's next version: branches for the runs that it
 * keeps handing over, at most once a week, or the whole file after an edit of the prompt.
 */
export function offerNextVersion(desk: Desk, reflex: Reflex, candidate: Candidate): void {
  if (reflex.edited || reflex.state === 'disabled') return;
  const { offered, nextId } = versionsOffered(desk, candidate);
  const waiting = offered.find(isWaiting);
  const isRival = (item: Item): boolean =>
    item.id !== waiting?.id &&
    !isOffer(item) &&
    item.changes.some(({ subject_id }) => subject_id === reflex.id);
  if ((waiting && (waiting.opened || isOperatorsOwn(desk, waiting))) || waitingItems(desk).some(isRival))
    return;

  const cause: Cause = fitsThePrompt(desk, reflex, candidate) ? 'exits' : 'prompt';
  const isRecent = (item: Item): boolean =>
    item !== waiting &&
    causeOf(item) === 'exits' &&
    desk.now().getTime() - Date.parse(item.created_at) < WEEK_MS;
  const isDue = cause === 'prompt' || !offered.some(isRecent);
  const rejected = offered.filter((item) => item.state === 'rejected' && causeOf(item) === cause);
  // Replaying a job's runs is too much for every look at the inbox.
  const stampOf = (id: string | undefined): string =>
    digest([
      candidate.yaml,
      candidate.backtest,
      candidate.episodes.at(-1),
      reflex.approval,
      rejected.length,
      isDue,
      id,
    ]);
  const cursor = `next-version:${candidate.id}`;
  if (readCursor(desk, cursor) === stampOf(waiting?.id)) return;

  const known = {
    desk,
    reflex,
    candidate,
    rejected,
    learned: requireReflex(candidate.yaml, 'The candidate'),
  };
  const version = !isDue ? null : cause === 'prompt' ? afterPromptEdit(known) : fromExits(known);
  let item = waiting;
  // One from exits that only lost a few runs stays, or it could come and go all week.
  if (item && (causeOf(item) !== cause || (!version && (cause === 'prompt' || item.state === 'stale')))) {
    withdrawItem(desk, THE_DESK, item, 'The history no longer supports it.');
    item = undefined;
  }
  if (version) {
    const change = reflexChange(desk, reflex.name, reflex.skill, version.yaml);
    const fields = {
      summary: version.summary,
      changes: [{ ...change, mined: change.next }],
      evidence: { episodes: candidate.episodes.map(({ id }) => id), notes: [] },
      source_key: `${cause} ${candidate.evidence_key}`,
    };
    item = item
      ? saveItem(desk, { ...item, ...fields })
      : addItem(desk, THE_DESK, {
          ...fields,
          id: nextId,
          kind: 'reflex',
          subject: reflex.name,
          skill: reflex.skill,
          origin: 'mined',
        });
  }
  writeCursor(desk, cursor, stampOf(item?.id));
}
