import { stringify } from 'yaml';
import type { Actor } from '../../shared/actor.ts';
import type { ProposalFile, Review } from '../../shared/contract/inbox.ts';
import { type ProposalEvidence, isOffer, isWaiting, type Proposal } from '../../shared/proposal.ts';
import { DAY_MS } from '../../shared/time.ts';
import type { FileDiff } from '../../shared/version.ts';
import { calledSql, getEpisodes } from '../episodes/episodes.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { diffSnapshots } from '../versions/diff.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { filesOf, prefixOf, subjectOf } from './changes.ts';
import { estimateTokens } from './checks/likeness.ts';
import { findingsOn } from './findings.ts';
import { evaluationGateOf } from './gate.ts';
import { guardSettings } from './guard.ts';
import { decidedItems, getItem, type Item, rehashed, waitingItems } from './items.ts';
import { jobsTouched } from './jobs/changes.ts';
import { failedCandidates, toProposal } from './proposals.ts';
import { protectedSections } from './protection.ts';
import { boundBy } from './reflex/bound.ts';
import { actionOf, actionsIn } from './skill-actions.ts';
import { readRecord } from './staged-changes.ts';
import { versionBehind } from './unreviewed.ts';
import { unsavedEdits } from './unsaved.ts';
import { waitingTime } from './waiting-time.ts';

const MAX_UNCHANGED_FILES = 100;
const MAX_RECORD_SHOWN = 20_000;

/** What waits, then the latest `decided` of the rest. Showing it to the operator starts the time to expiry. */
export function listProposals(desk: Desk, actor: Actor, decided: number): Proposal[] {
  const unshown = "shown_at IS NULL AND state IN ('pending', 'stale')";
  if (actor.kind === 'operator' && desk.store.sql(`SELECT 1 FROM proposals WHERE ${unshown}`).get())
    desk.store.sql(`UPDATE proposals SET shown_at = ? WHERE ${unshown}`).run(waitingTime(desk));
  const guard = guardSettings.read(desk);
  const failed = failedCandidates(desk);
  return [...waitingItems(desk), ...decidedItems(desk, decided)].map((item) =>
    toProposal(desk, item, guard, failed),
  );
}

/** Gets a proposal to show its bytes, and notes that the operator has seen them. */
export function openItem(desk: Desk, actor: Actor, id: string): Item {
  const item = rehashed(desk, getItem(desk, id));
  if (actor.kind !== 'operator' || (item.opened && item.shown_at) || !isWaiting(item)) return item;
  desk.store
    .sql('UPDATE proposals SET opened = 1, shown_at = coalesce(shown_at, ?) WHERE id = ?')
    .run(waitingTime(desk), id);
  return getItem(desk, id);
}

function editableFiles(desk: Desk, item: Item, changed: FileDiff[]): ProposalFile[] {
  const [only, other] = item.changes;
  const rest = only && !other && !actionOf(only) ? diffSnapshots(desk, null, only.next) : [];
  const untouched = rest
    .map((file) => ({ ...file, path: (only ? prefixOf(item, only) : '') + file.path, before: file.after }))
    .filter(({ path, note }) => !note && !changed.some((file) => file.path === path))
    .slice(0, MAX_UNCHANGED_FILES);
  const isText = ({ note }: FileDiff): boolean => note === undefined || note.startsWith('mode');
  return [...changed, ...untouched].map((file) => ({
    ...file,
    editable: !isOffer(item) && isText(file) && file.after !== null,
  }));
}

function recordText(desk: Desk, { record, fault }: Item): string | null {
  if (!record || !fault) return null;
  let text: string;
  try {
    text = stringify(readRecord(desk, record).payload, { lineWidth: 0 });
  } catch {
    text = snapshotText(desk, record.snapshot) ?? '';
  }
  return maskSecrets(text).slice(0, MAX_RECORD_SHOWN);
}

/** A record names no session, but the tool result that announced it names the record. A background review leaves neither. */
function episodesThatStaged(desk: Desk, { record, created_at }: Item): string[] {
  if (!record) return [];
  const near = (ms: number): string => new Date(Date.parse(created_at) + ms).toISOString();
  const ids = desk.store
    .sql<string>(
      `SELECT id FROM episodes WHERE at BETWEEN ? AND ? AND ${calledSql('manage_skill', 'remember')}
       ORDER BY at DESC LIMIT 20`,
    )
    .pluck()
    // Early releases stamp a turn's rows when it ends.
    .all(near(-DAY_MS), near(3_600_000));
  return getEpisodes(desk, ids)
    .filter(({ steps }) => steps.some(({ result }) => result?.fields?.pending_id === record.id))
    .map(({ id }) => id);
}

function evidenceOf(desk: Desk, item: Item): ProposalEvidence {
  const versions =
    item.form === 'unreviewed' ? item.changes.flatMap((change) => versionBehind(desk, change) ?? []) : [];
  const reasons = versions
    .filter(({ reason }) => reason)
    .map(({ origin, reason }) => ({ code: origin, detail: reason }));
  return {
    episodes: [
      ...new Set([
        ...item.evidence.episodes,
        ...versions.flatMap((version) => version.episode_id ?? []),
        ...episodesThatStaged(desk, item),
      ]),
    ],
    notes: [...item.evidence.notes, ...reasons.slice(0, 2)],
  };
}

/** Everything that the inbox shows beside a proposal's diff. */
export function reviewOf(desk: Desk, actor: Actor, id: string): Review {
  const item = openItem(desk, actor, id);
  const changed = filesOf(desk, item);
  const tokens = (side: 'before' | 'after'): number =>
    changed.reduce((sum, file) => sum + estimateTokens(file[side] ?? ''), 0);
  // In a mass change, a mark that blocks it must be within reach.
  const marks = (skill: string): number => protectedSections(desk, skill).size;
  const subjects = item.changes.flatMap((change) => subjectOf(desk, change) ?? []);
  return {
    proposal: toProposal(desk, item),
    files: editableFiles(desk, item, changed),
    actions: actionsIn(item),
    bound: (isWaiting(item) && boundBy(desk, item)) || {},
    unsaved: unsavedEdits(desk, id),
    findings: item.state === 'approved' ? [] : findingsOn(desk, item),
    gate: evaluationGateOf(desk, item),
    evidence: evidenceOf(desk, item),
    record: recordText(desk, item),
    tokens: { before: tokens('before'), after: tokens('after') },
    skills: subjects
      .filter(({ kind }) => kind === 'skill')
      .sort((a, b) => marks(b.id) - marks(a.id))
      .map(({ id, name }) => ({ id, name })),
    jobs: jobsTouched(desk, item),
  };
}

/** Only those that need the operator. */
export function countWaiting(desk: Desk): Record<Proposal['kind'] | 'waiting', number> {
  const rows = desk.store
    .sql<{ kind: Proposal['kind']; count: number }>(
      `SELECT kind, count(*) AS count FROM proposals
       WHERE state IN ('pending', 'stale') AND (edited OR id NOT IN (SELECT value FROM json_each(?))) GROUP BY kind`,
    )
    .all(JSON.stringify(failedCandidates(desk)));
  const counts = {
    reflex: 0,
    skill: 0,
    memory: 0,
    job: 0,
    ...Object.fromEntries(rows.map(({ kind, count }) => [kind, count])),
  };
  return { ...counts, waiting: counts.reflex + counts.skill + counts.memory + counts.job };
}
