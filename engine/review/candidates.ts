import { THE_DESK } from '../../shared/actor.ts';
import type { Candidate } from '../../shared/candidate.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { withNewPhrasings } from '../reflexes/learn/compiling/new-phrasings.ts';
import { parseReflex } from '../reflexes/program/file/parse.ts';
import { listCandidates, withChangedCandidates } from '../reflexes/learn/mining/candidates.ts';
import { jobOfCandidate } from '../reflexes/learn/mining/identity.ts';
import { jobFinder } from '../reflexes/learn/mining/job-history.ts';
import { listReflexes, type Reflex, reflexesCalled } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { getSubject } from '../versions/subjects.ts';
import { isOperatorsOwn } from './forgotten.ts';
import {
  addItem,
  auditItem,
  findItem,
  type Item,
  moveItem,
  type NewItem,
  saveItem,
  waitingItems,
  withdrawItem,
} from './items.ts';
import { offerNextVersion } from './reflex/next-version.ts';
import { offerSuccessor } from './reflex/upgrade.ts';
import { reflexChange } from './reflex-changes.ts';

const ORIGIN = 'mined';

function fieldsOf(desk: Desk, candidate: Candidate, yaml = candidate.yaml): NewItem {
  const change = reflexChange(desk, candidate.name, candidate.skill, yaml);
  return {
    kind: 'reflex',
    subject: change.name,
    skill: candidate.skill,
    origin: ORIGIN,
    summary: candidate.summary,
    changes: [{ ...change, mined: change.next }],
    evidence: { episodes: candidate.episodes.map(({ id }) => id), notes: [] },
    source_key: candidate.evidence_key,
  };
}

/** Each of these phrasings is in the approved file, or the operator has removed or rejected it. */
function phrasingsIn(desk: Desk, items: Item[]): string[] {
  return items.flatMap(({ changes }) => {
    const parsed = parseReflex(snapshotText(desk, changes[0]?.mined ?? null) ?? '');
    return parsed.ok ? parsed.file.when.requests : [];
  });
}

/** Phrasings that the operator has not been shown arrive as a new version of the current file, with its edits. */
function offerNewPhrasings(desk: Desk, candidate: Candidate, first: Item): void {
  const source_key = `approved:${candidate.evidence_key}`;
  if (first.source_key === source_key) return;
  const offered = [first];
  const nextId = (): string => `${candidate.id}-${offered.length + 1}`;
  for (let later = findItem(desk, nextId()); later; later = findItem(desk, nextId())) offered.push(later);
  if (offered.some(isWaiting)) return;
  saveItem(desk, { ...first, source_key });
  const reflex = reflexesCalled(desk, first.subject).find(({ edited }) => !edited);
  if (!reflex) return;
  const approved = snapshotText(desk, getSubject(desk, reflex.id).snapshot) ?? '';
  const yaml = withNewPhrasings(approved, candidate.yaml, phrasingsIn(desk, offered));
  if (!yaml) return;
  const fields = fieldsOf(desk, { ...candidate, skill: reflex.skill }, yaml);
  addItem(desk, THE_DESK, { ...fields, id: nextId(), summary: 'New phrasings of an approved reflex' });
}

function follow(desk: Desk, candidate: Candidate, item: Item): void {
  const { evidence_key: source_key, summary } = candidate;
  const episodes = candidate.episodes.map(({ id }) => id);
  const changed = item.source_key !== source_key;
  if (item.state === 'approved') {
    if (offerSuccessor(desk, candidate, item.subject)) return;
    if (!candidate.cron_job) offerNewPhrasings(desk, candidate, item);
  } else if (!isWaiting(item)) {
    if (!changed) return;
    const fresh = { ...item, ...fieldsOf(desk, candidate), edited: false, opened: false };
    const reason = 'Its steps or phrasings have changed since it was rejected.';
    auditItem(desk, THE_DESK, 'reopen', moveItem(desk, THE_DESK, fresh, 'reopen', null), reason);
  } else if (
    !item.opened &&
    (changed || snapshotText(desk, item.changes[0]?.mined ?? null) !== candidate.yaml)
  ) {
    const saved = saveItem(desk, { ...item, ...fieldsOf(desk, candidate) });
    // Ranges widen with many a run, and the approval records the bytes that count.
    if (changed) auditItem(desk, THE_DESK, 'propose', saved, 'Compiled again from new episodes.');
  } else if (changed || item.summary !== summary || episodes.join() !== item.evidence.episodes.join()) {
    // Once the operator has opened it, only its evidence grows.
    saveItem(desk, { ...item, summary, source_key, evidence: { ...item.evidence, episodes } });
  }
}

/** Whether the item is for a cron job that has been removed. A version's id begins with its candidate's. */
function isForRemovedJob(desk: Desk, { id }: Item): boolean {
  const job = jobOfCandidate(desk, id.split('-')[0] ?? '');
  return job !== undefined && !jobFinder(desk)(job);
}

function withdrawIfUnsupported(desk: Desk, item: Item): void {
  if (!isWaiting(item) || item.origin !== ORIGIN) return;
  if (isForRemovedJob(desk, item) && !isOperatorsOwn(desk, item))
    withdrawItem(desk, THE_DESK, item, 'Its cron job has been removed.');
  else if (item.changes[0]?.base === null && !item.opened)
    withdrawItem(desk, THE_DESK, item, 'The history no longer supports it.');
}

function takeIn(desk: Desk, candidates: Candidate[], items: () => Item[]): void {
  const created_at = desk.now().toISOString();
  // A job has one reflex, however it was made: a run that two fit fires neither.
  const reflexes = candidates.some(({ cron_job }) => cron_job) ? listReflexes(desk) : [];
  const reflexFor = ({ cron_job, name }: Candidate): Reflex | undefined => {
    const own = reflexes.filter(({ file }) => file.when.scope.cron_job === cron_job);
    return own.find(({ state }) => state !== 'disabled') ?? own.find((reflex) => reflex.name === name);
  };
  desk.store.transaction('desk', () => {
    const known = new Map(items().map((item) => [item.id, item]));
    const supported = new Set<string>();
    for (const candidate of candidates) {
      const item = known.get(candidate.id) ?? findItem(desk, candidate.id);
      if (reflexFor(candidate) && item?.state !== 'approved') continue;
      supported.add(candidate.id);
      if (item) follow(desk, candidate, item);
      else addItem(desk, THE_DESK, { ...fieldsOf(desk, candidate), id: candidate.id, created_at });
    }
    for (const item of items()) if (!supported.has(item.id)) withdrawIfUnsupported(desk, item);
  });
  for (const candidate of candidates) {
    const reflex = reflexFor(candidate);
    if (reflex) offerNextVersion(desk, reflex, candidate);
  }
}

/** Gives each candidate a proposal of the same id. Unless the operator has decided something, those that have `changed` are enough. */
export function takeInCandidates(desk: Desk, which: 'all' | 'changed' = 'all'): void {
  withChangedCandidates(desk, (ids) => {
    if (which === 'all') takeIn(desk, listCandidates(desk), () => waitingItems(desk));
    else if (ids.length > 0)
      takeIn(desk, listCandidates(desk, ids), () => ids.flatMap((id) => findItem(desk, id) ?? []));
  });
}
