import type { Subject, Version } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import { getSubject } from './subjects.ts';

function select(desk: Desk, where: string, ...values: unknown[]): Version[] {
  return desk.store
    .sql<Omit<Version, 'current'> & { current: number }>(
      `SELECT v.*, v.version = (SELECT version FROM subjects WHERE id = v.subject_id) AS current
       FROM versions v WHERE ${where}`,
    )
    .all(...values)
    .map((row) => ({ ...row, current: row.current === 1 }));
}

/** Oldest first. */
export function historyOf(desk: Desk, subject: Pick<Subject, 'id'>): Version[] {
  return select(desk, 'subject_id = ? ORDER BY version', subject.id);
}

/** Every subject's versions after a cursor. Those with no `actor`, other than `first_seen`, went live unreviewed. */
export function versionsSince(desk: Desk, seq: number, limit = -1): Version[] {
  return select(desk, 'seq > ? ORDER BY seq LIMIT ?', seq, limit);
}

export function versionsInBatch(desk: Desk, batch: string): Version[] {
  return select(desk, 'batch = ? ORDER BY seq', batch);
}

/** Changes found on disk since a time, whose author, or whose episode, is still unknown. */
export function untracedVersions(desk: Desk, since: string): Version[] {
  return select(desk, "origin IN ('disk', 'agent') AND seen_at >= ? ORDER BY seen_at, seq", since);
}

/** The last time, before a version, at which its subject is known to have been otherwise. */
export function lastSeenBefore(desk: Desk, version: Version): string {
  const [before] = select(
    desk,
    'subject_id = ? AND version < ? AND batch <> ? ORDER BY version DESC LIMIT 1',
    version.subject_id,
    version.version,
    version.batch,
  );
  return (
    before?.seen_at ?? desk.store.sql<{ at: string }>('SELECT at FROM first_scan').get()?.at ?? version.at
  );
}

export interface Provenance {
  origin: string;
  reason: string;
  episode_id?: string;
}

/** Says who was behind a change that was found on disk. The desk's own writes are never relabelled. */
export function noteProvenance(desk: Desk, version: Pick<Version, 'seq'>, provenance: Provenance): void {
  desk.store
    .sql('UPDATE versions SET origin = ?, reason = ?, episode_id = ? WHERE seq = ? AND actor IS NULL')
    .run(provenance.origin, provenance.reason, provenance.episode_id ?? null, version.seq);
}

export type NewVersion = Pick<Version, 'snapshot' | 'path' | 'batch' | 'origin' | 'actor' | 'reason'> & {
  archived?: boolean;
  /** When the files say that it happened, in milliseconds. It is believed only if it fits the history. */
  modified?: number;
};

function changeOf(subject: Subject, next: NewVersion): Version['change'] {
  if (next.snapshot === null) return next.archived ? 'archived' : 'deleted';
  if (subject.version === 0) return 'created';
  if (!subject.present) return 'restored';
  return next.snapshot === subject.snapshot ? 'moved' : 'edited';
}

/** Call it inside a transaction. */
export function appendVersion(desk: Desk, id: string, next: NewVersion): Version {
  const subject = getSubject(desk, id);
  const [last] = select(desk, 'subject_id = ? AND version = ?', id, subject.version);
  const now = desk.now().toISOString();
  const modified = next.modified ? new Date(next.modified).toISOString() : now;
  const { snapshot, path, batch, origin, actor, reason } = next;
  const row = {
    subject_id: id,
    version: subject.version + 1,
    previous: subject.snapshot,
    change: changeOf(subject, next),
    at: last && modified > last.seen_at && modified < now ? modified : now,
    seen_at: now,
    ...{ snapshot, path, batch, origin, actor, reason },
  };
  const { lastInsertRowid } = desk.store
    .sql(
      `INSERT INTO versions (subject_id, version, snapshot, previous, change, path, at, seen_at, batch, origin, actor, reason)
       VALUES (@subject_id, @version, @snapshot, @previous, @change, @path, @at, @seen_at, @batch, @origin, @actor, @reason)`,
    )
    .run(row);
  desk.store
    .sql("UPDATE subjects SET version = ?, snapshot = ?, path = ?, stamp = '' WHERE id = ?")
    .run(row.version, snapshot, path, id);
  return { ...row, seq: Number(lastInsertRowid), current: true, episode_id: null };
}

/** Every subject's current version, the latest first. */
export function currentVersions(desk: Desk): Version[] {
  return select(desk, '(subject_id, version) IN (SELECT id, version FROM subjects) ORDER BY seq DESC');
}
