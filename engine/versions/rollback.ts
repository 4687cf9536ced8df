import { posix } from 'node:path';
import type { Actor } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Rollback, Subject, Version } from '../../shared/version.ts';
import { cronJobOf } from '../hermes/cron.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { recordChanges } from './changes.ts';
import { historyOf, versionsInBatch } from './history.ts';
import { withWriteLock } from './intent.ts';
import { keptEntry } from './jobs.ts';
import { notRestorable } from './not-restorable.ts';
import type { FileSetChange } from './plan.ts';
import { readManifest, snapshotText } from './snapshots.ts';
import { getSubject, listSubjects, subjectAt } from './subjects.ts';
import { type Write, writeHome } from './write.ts';

type Options = Pick<Write, 'reason' | 'detail' | 'alsoCommit' | 'config'>;

function notesOn(desk: Desk, version: Version, skills: Subject[], alone: boolean): string[] {
  const { id, kind, name, path } = getSubject(desk, version.subject_id);
  if (kind === 'memory')
    return [`Hermes reads ${name} when a conversation starts: open ones keep the old text.`];
  if (
    kind === 'job' &&
    version.change === 'restored' &&
    cronJobOf(keptEntry(desk, { id, path }))?.state === 'completed'
  )
    return [`${name} has no run left, so it is back as finished.`];
  if (kind !== 'skill') return [];
  const [before, after] = [version.previous, version.snapshot].map((snapshot) => {
    const skill = parseSkill(snapshotText(desk, snapshot, SKILL_FILE) ?? '');
    return JSON.stringify([snapshot === null, skill.name, skill.description]);
  });
  const twin = skills.find((other) => other.present && other.name === name && other.id !== id);
  const [was, is] = [version.previous, version.snapshot].map((snapshot) =>
    readManifest(desk, snapshot).get(SKILL_FILE),
  );
  return [
    was && 'link' in was && is && 'blob' in is
      ? `${SKILL_FILE} is now a file in place of its link; ${was.link} is left as it is.`
      : '',
    version.snapshot === null
      ? ''
      : 'Hermes gets this text the next time that it loads the skill; a conversation that has already loaded it keeps the old text.',
    before !== after || version.change === 'moved'
      ? 'A running Hermes keeps its old list of skill names and descriptions until it is restarted.'
      : '',
    historyOf(desk, { id }).at(-2)?.change === 'archived'
      ? `If ${alone ? 'it' : 'a skill'} stays unused, the curator may archive it again; \`hermes curator pin ${alone ? name : 'NAME'}\` prevents that.`
      : '',
    twin && version.snapshot
      ? `${twin.path} is also called ${name}, and Hermes will not load either by that name.`
      : '',
  ].filter(Boolean);
}

function write(desk: Desk, actor: Actor, changes: FileSetChange[], options: Options): Rollback {
  const lost = changes.flatMap((change) =>
    'subject' in change ? notRestorable(desk, getSubject(desk, change.subject), change.next) : [],
  );
  const detail = { ...options.detail, ...(lost.length > 0 && { not_restored: lost }) };
  const versions = writeHome(desk, actor, {
    ...options,
    detail,
    changes,
    origin: 'rollback',
    action: 'rollback',
  });
  const skills = listSubjects(desk, 'skill');
  const alone = versions.filter(({ subject_id }) => skills.some(({ id }) => id === subject_id)).length === 1;
  const notes = versions.flatMap((version) => notesOn(desk, version, skills, alone));
  return { versions, notes: [...new Set([...lost, ...notes])] };
}

/** A reflex's file is named as the reflex is, so it goes back to the name that it had. */
function placeOf({ kind, path }: Subject, target: Version, moveBack: boolean): string {
  if (kind === 'reflex') return posix.join(posix.dirname(path), posix.basename(target.path));
  return kind === 'skill' && moveBack ? target.path : path;
}

function changeTo(
  desk: Desk,
  subject: Subject,
  target: Version | undefined,
  moveBack: boolean,
): FileSetChange[] {
  const next = target?.snapshot ?? null;
  const squatter = subject.present || next === null ? undefined : subjectAt(desk, subject.path);
  if (squatter?.present)
    throw new Refusal(
      'path_taken',
      `${subject.name} cannot come back: ${squatter.name} is now at ${subject.path}.`,
    );
  const place =
    target && subject.present && next !== null ? placeOf(subject, target, moveBack) : subject.path;
  const moveTo = place === subject.path ? undefined : place;
  if (next === subject.snapshot && !moveTo) return [];
  return [{ subject: subject.id, base: subject.snapshot, next, moveTo }];
}

/** The reflexes and suites that went when their skill did. */
function lostWith(desk: Desk, skill: Subject, deletion: Version | undefined): FileSetChange[] {
  if (skill.present || !deletion) return [];
  return versionsInBatch(desk, deletion.batch)
    .filter(
      (version) =>
        version.current &&
        version.snapshot === null &&
        getSubject(desk, version.subject_id).parent === skill.id,
    )
    .map((version) => ({ subject: version.subject_id, base: null, next: version.previous }));
}

/**
 * Appends a version with the bytes of version `to` (by default, of the one before the current).
 * `expect` is the version that was current when the operator looked. The caller checks who may act.
 */
export function rollback(
  desk: Desk,
  actor: Actor,
  { id }: Pick<Subject, 'id'>,
  request: Options & { to?: number; expect?: number },
): Rollback {
  return withWriteLock(desk, () => {
    recordChanges(desk);
    const subject = getSubject(desk, id);
    const history = historyOf(desk, subject);
    const { to = subject.version - 1, expect = subject.version, ...options } = request;
    if (expect !== subject.version)
      throw new Refusal(
        'stale',
        `${subject.name} has changed since you looked: it is now at version ${subject.version}.`,
      );
    const target = history.find((version) => version.version === to);
    if (!target) {
      const has = subject.version === 1 ? 'only one version' : `versions 1 to ${subject.version}`;
      throw new Refusal(
        'no_version',
        `${subject.name} has ${has}, so there is no ${request.to === undefined ? 'earlier one' : `version ${to}`}.`,
      );
    }
    // A skill stays where it is now, unless the move is all that there is to undo.
    const changes = changeTo(desk, subject, target, target.snapshot === subject.snapshot);
    if (changes.length === 0)
      throw new Refusal('no_change', `${subject.name} is already as it was in version ${to}.`);
    return write(desk, actor, [...changes, ...lostWith(desk, subject, history.at(-1))], {
      ...options,
      detail: { ...options.detail, to },
    });
  });
}

/**
 * Puts every subject of one or more batches back as it was before them, all or nothing.
 * It refuses if one has changed again since, unless `overLater` says to undo that too.
 */
export function rollbackBatch(
  desk: Desk,
  actor: Actor,
  batch: string | string[],
  request: Options & { overLater?: boolean },
): Rollback {
  return withWriteLock(desk, () => {
    recordChanges(desk);
    const { overLater, ...options } = request;
    const versions = [batch]
      .flat()
      .flatMap((one) => versionsInBatch(desk, one))
      .sort((a, b) => a.seq - b.seq);
    if (versions.length === 0) throw new Refusal('no_batch', `There is no batch ${String(batch)}.`);
    if (versions.some((version) => version.origin === 'first_seen'))
      throw new Refusal('no_version', 'That batch is the first snapshot: nothing came before it.');
    const changes = [...new Set(versions.map((version) => version.subject_id))].flatMap((id) => {
      const subject = getSubject(desk, id);
      const own = versions.filter((version) => version.subject_id === id);
      // What has come out of the archive by itself must not keep the rest in there.
      const owner = own.at(-1)?.change === 'archived' ? (subject.parent ?? id) : null;
      if (owner && !overLater && getSubject(desk, owner).present) return [];
      const before = historyOf(desk, subject).find(({ version }) => version + 1 === own[0]?.version);
      const change = changeTo(desk, subject, before, true);
      if (change.length > 0 && own.at(-1)?.snapshot !== subject.snapshot && !overLater)
        throw new Refusal(
          'stale',
          `${subject.name} has changed again since, so nothing was rolled back. Roll it back by itself first.`,
        );
      return change;
    });
    if (changes.length === 0)
      throw new Refusal('no_change', 'Everything in that batch is already as it was before.');
    return write(desk, actor, changes, { ...options, detail: { ...options.detail, undoes: batch } });
  });
}
