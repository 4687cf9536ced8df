import { posix } from 'node:path';
import type { Episode } from '../../shared/episode.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import type { Subject, Version } from '../../shared/version.ts';
import {
  bundledDigest,
  bundledDigests,
  curatorRun,
  readAuthorClues,
  type AuthorClue,
} from '../hermes/authors.ts';
import { EDITING_TOOLS, editsSubject } from '../hermes/home-edits.ts';
import type { Desk } from '../store/desk.ts';
import { lastSeenBefore, noteProvenance, type Provenance, untracedVersions } from '../versions/history.ts';
import { changedPaths, readManifest, readSnapshot } from '../versions/snapshots.ts';
import { getSubject } from '../versions/subjects.ts';
import { getEpisode, latestRevision } from './episodes.ts';

/** Hermes may record a turn long after the edit in it; a change still unexplained after this stays so. */
const PATIENCE_MS = 60 * MINUTE_MS;
const LONGEST_EPISODE_MS = 12 * 60 * MINUTE_MS;
/** Hermes notes a change just after making it. */
const SLACK_MS = 5000;
const MOST_EPISODES = 300;

interface Span {
  from: number;
  until: number;
}

/** The files date an edit. A deletion or a move happened at some time since the version before. */
function spanOf(desk: Desk, version: Version): Span {
  const at = Date.parse(version.at);
  const earliest = Date.parse(lastSeenBefore(desk, version));
  return {
    from: Math.max(earliest, version.at === version.seen_at ? 0 : at - SLACK_MS),
    until: at + SLACK_MS,
  };
}

/** Newest first. Versions seen together ask about the same episodes, so each is read once. */
function episodeFinder(desk: Desk): (span: Span) => Episode[] {
  const read = new Map<string, Episode | undefined>();
  const query = desk.store.sql<{ id: string }>(
    `SELECT id FROM episodes WHERE at BETWEEN ? AND ?
       AND (ending = 'running' OR unixepoch(at, 'subsec') * 1000 + coalesce(duration_ms, 0) >= ?)
       AND EXISTS (SELECT 1 FROM json_each(tools) WHERE value IN (SELECT value FROM json_each(?)))
     ORDER BY at DESC LIMIT ${MOST_EPISODES}`,
  );
  return ({ from, until }) => {
    const times = [from - LONGEST_EPISODE_MS, until].map((ms) => new Date(ms).toISOString());
    return query.all(...times, from - SLACK_MS, JSON.stringify(EDITING_TOOLS)).flatMap(({ id }) => {
      if (!read.has(id)) read.set(id, getEpisode(desk, id));
      return read.get(id) ?? [];
    });
  };
}

function fromEpisodes(episodes: Episode[], subject: Subject, session?: string): Provenance | undefined {
  for (const episode of episodes) {
    const step = episode.steps.findLast((one) => editsSubject(one, subject));
    if (!step || (session !== undefined && episode.session_id !== session)) continue;
    const origin = episode.platform === 'curator' ? 'curator' : 'episode';
    return { origin, reason: `Changed with Hermes's ${step.tool} tool.`, episode_id: episode.id };
  }
  return undefined;
}

function tracesOf(
  desk: Desk,
  traces: AuthorClue[],
  version: Version,
  subject: Subject,
  span: Span,
): AuthorClue[] {
  const after = readManifest(desk, version.snapshot);
  const written = changedPaths(readManifest(desk, version.previous), after).flatMap((path) => {
    const entry = after.get(path);
    return entry && 'blob' in entry ? entry.blob : [];
  });
  return traces.filter(({ skill, at, ledger, removes }) => {
    const named =
      subject.kind === 'skill' && (skill === subject.name || skill === posix.basename(version.path));
    const fits =
      removes === (version.snapshot === null) &&
      (!ledger || written.every((hash) => ledger.hashes.includes(hash)));
    return named && fits && at >= span.from && at <= span.until;
  });
}

function fromBundle(desk: Desk, version: Version, digest: string | undefined): Provenance | undefined {
  if (digest === undefined || version.snapshot === null || version.change === 'moved') return undefined;
  const files = [...readSnapshot(desk, version.snapshot)].flatMap(([path, file]): [string, Buffer][] =>
    'bytes' in file ? [[path, file.bytes]] : [],
  );
  return bundledDigest(files) === digest
    ? { origin: 'bundled', reason: 'These are the files that come with Hermes.' }
    : undefined;
}

function trace(desk: Desk, versions: Version[]): void {
  const home = desk.home.path;
  const [traces, curator, digests, episodesIn] = [
    readAuthorClues(home),
    curatorRun(home),
    bundledDigests(home),
    episodeFinder(desk),
  ];
  const found = versions.flatMap((version) => {
    const [subject, span] = [getSubject(desk, version.subject_id), spanOf(desk, version)];
    const [sign] = tracesOf(desk, traces, version, subject, span);
    const during =
      sign?.origin === 'agent' && !sign.ledger && sign.at >= curator.from && sign.at <= curator.until;
    const noted = during ? { origin: 'curator', reason: "Changed during the curator's run." } : sign;
    const episode =
      !noted || noted.origin === 'agent'
        ? fromEpisodes(episodesIn(span), subject, sign?.ledger?.session)
        : undefined;
    const best = episode ?? noted ?? fromBundle(desk, version, digests.get(subject.name));
    return best && best.origin !== version.origin ? [{ version, best }] : [];
  });
  if (found.length === 0) return;
  desk.store.transaction('desk', () => {
    for (const { version, best } of found)
      noteProvenance(desk, version, {
        ...best,
        reason: `${best.reason} ${version.origin === 'disk' ? version.reason : ''}`.trim(),
      });
  });
}

const lastTried = new WeakMap<Desk, string>();

/** Finds out who was behind the changes that were lately found on disk. */
export function traceVersions(desk: Desk): void {
  const now = desk.now().getTime();
  const versions = untracedVersions(desk, new Date(now - PATIENCE_MS).toISOString());
  if (versions.length === 0) return;
  const attempt = [versions.at(-1)?.seq, latestRevision(desk), Math.floor(now / MINUTE_MS)].join();
  if (lastTried.get(desk) !== attempt) trace(desk, versions);
  lastTried.set(desk, attempt);
}
