import { THE_DESK } from '../../../shared/actor.ts';
import type { Candidate } from '../../../shared/candidate.ts';
import { isWaiting } from '../../../shared/proposal.ts';
import { lostFolder } from '../../reflexes/folder.ts';
import { inPlaceOf } from '../../reflexes/learn/versions/relearned.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { printReflex } from '../../reflexes/program/file/print.ts';
import { relocated } from '../../reflexes/program/file/relocate.ts';
import { type Reflex, reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { addItem, findItem, type NewItem, saveItem } from '../items.ts';
import { reflexChange } from '../reflex-changes.ts';

const WHY = {
  code: 'unchecked',
  detail:
    'The approved version was mined without learning what its steps should print. This one goes on only from outputs like those that the model accepted, and hands anything else to the model. It keeps the name, the folder and which steps ask first; other edits of yours are not carried over.',
};

/** Mined in format 1, which learned next to nothing of its steps' outputs. */
export function isUnchecked(desk: Desk, { id, file }: Reflex): boolean {
  return (
    file.format === 1 &&
    desk.store.sql("SELECT 1 FROM versions WHERE subject_id = ? AND origin = 'mined'").get(id) !== undefined
  );
}

/** Proposes the candidate as the next version of its unchecked reflex, once. Says whether that proposal is waiting. */
export function offerSuccessor(desk: Desk, candidate: Candidate, name: string): boolean {
  const reflex = reflexesCalled(desk, name).find((each) => isUnchecked(desk, each));
  if (!reflex || reflex.edited || reflex.state === 'disabled') return false;
  const id = `${candidate.id}-checked`;
  const item = findItem(desk, id);
  if (item && (!isWaiting(item) || item.opened)) return isWaiting(item);
  const learned = requireReflex(candidate.yaml, 'The candidate');
  const { cwd } = reflex.file.when.scope;
  const moved = cwd === undefined ? learned : relocated(learned, cwd, lostFolder(desk));
  const change = reflexChange(desk, reflex.name, reflex.skill, printReflex(inPlaceOf(reflex.file, moved)));
  if (item && item.changes[0]?.next === change.next) return true;
  const fields: NewItem = {
    id,
    kind: 'reflex',
    subject: reflex.name,
    skill: reflex.skill,
    origin: 'mined',
    summary: 'A version that checks what its steps print',
    changes: [{ ...change, mined: change.next }],
    evidence: { episodes: candidate.episodes.map((episode) => episode.id), notes: [WHY] },
    source_key: candidate.evidence_key,
  };
  if (item) saveItem(desk, { ...item, ...fields });
  else addItem(desk, THE_DESK, fields);
  return true;
}
