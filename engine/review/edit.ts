import { type Actor, requireOperator } from '../../shared/actor.ts';
import { isOffer, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { findSubject, skillNameOf } from '../versions/subjects.ts';
import { prefixOf, unchanged, withFiles, withText } from './changes.ts';
import {
  addItem,
  auditItem,
  type Change,
  digest,
  getItem,
  type Item,
  moveItem,
  waitingItems,
} from './items.ts';
import { tidied } from './jobs/changes.ts';
import { withInbox } from './lock.ts';
import type { Files } from './overlay.ts';
import { getProposal, toProposal } from './proposals.ts';
import { checkBases } from './staleness.ts';
import { withReflexText } from './reflex-changes.ts';
import { keepUnsaved } from './unsaved.ts';

export function requireHash(item: Item, expect: string | undefined): void {
  if (expect === undefined || expect === item.hash) return;
  throw new Refusal(
    'changed',
    item.kind === 'reflex'
      ? `Proposal ${item.id}, or a script or skill that it depends on, no longer holds the bytes that were shown. Look at it again.`
      : `Proposal ${item.id} no longer holds the bytes that were shown. Look at it again.`,
  );
}

const hasSeveralFiles = ({ kind }: Pick<Change, 'kind'>): boolean => kind === 'skill' || kind === 'job';

const settled = (desk: Desk, change: Change): Change =>
  change.kind === 'job' && change.next !== null ? tidied(desk, change) : change;

function holds(item: Item, change: Change, path: string): boolean {
  const prefix = prefixOf(item, change);
  return hasSeveralFiles(change) ? path.startsWith(prefix) : path === prefix + change.path.split('/').at(-1);
}

function editedChange(desk: Desk, item: Item, change: Change, path: string, text: string | null): Change {
  if (hasSeveralFiles(change))
    return withFiles(
      desk,
      { ...change, next: change.next ?? change.base },
      { [path.slice(prefixOf(item, change).length)]: text },
    );
  if (change.kind !== 'reflex') return withText(desk, change, text);
  return withReflexText(desk, change, item.skill, text ?? '');
}

function withEdits(desk: Desk, item: Item, files: Files): Change[] {
  const changes = [...item.changes];
  for (const [path, text] of Object.entries(files)) {
    // A suite or a script comes after its skill, whose prefix would fit it too.
    const at = item.changes.findLastIndex((change) => holds(item, change, path));
    const change = changes[at];
    if (!change) throw new Refusal('no_file', `Proposal ${item.id} has no place for ${path}.`);
    changes[at] = editedChange(desk, item, change, path, text);
  }
  return changes.map((change) => settled(desk, change));
}

/** Lays the operator's texts over a proposal; paths are those of `proposalFiles`. It is pending again, under a new hash. */
export function editProposal(desk: Desk, actor: Actor, id: string, files: Files, expect?: string): Proposal {
  requireOperator(actor, 'edit a proposal');
  return withInbox(desk, () =>
    desk.store.transaction('desk', () => {
      const item = getItem(desk, id);
      requireHash(item, expect);
      if (isOffer(item))
        throw new Refusal('not_editable', 'An offer has no bytes of its own. Edit the reflex instead.');
      if (item.form === 'unreviewed' && item.state === 'rejected')
        throw new Refusal('rejected', `Proposal ${id} was reverted. Reopen it first.`);
      const changes = withEdits(desk, item, files);
      keepUnsaved(desk, id, {});
      if (digest(changes) === digest(item.changes)) return toProposal(desk, item);
      const subject = changes[0]?.kind === 'reflex' ? changes[0].name : item.subject;
      const next = moveItem(
        desk,
        actor,
        { ...item, changes, subject, fault: null, edited: true, opened: true },
        'edit',
        null,
      );
      auditItem(desk, actor, 'edit', next, `Edited ${Object.keys(files).join(', ')}`);
      checkBases(desk, false);
      return getProposal(desk, id);
    }),
  );
}

/** A proposal from a subject as it is now. With no files, it is the operator's open edit of that subject, if there is one. */
export function startEdit(desk: Desk, actor: Actor, name: string, files: Files): Proposal {
  const subject = findSubject(desk, name);
  if (!subject.present)
    throw new Refusal('no_subject', `${subject.name} has been deleted. Roll it back first.`);
  const texts = Object.values(files);
  const open = waitingItems(desk).find(
    (item) => item.origin === actor.kind && item.changes[0]?.subject_id === subject.id,
  );
  if (open && texts.length === 0) return toProposal(desk, open);
  const skill = subject.parent ? (skillNameOf(desk, subject) ?? null) : null;
  const text = texts[0] ?? snapshotText(desk, subject.snapshot);
  const change = hasSeveralFiles(subject)
    ? settled(desk, withFiles(desk, unchanged(subject), files))
    : subject.kind === 'reflex'
      ? withReflexText(desk, unchanged(subject), skill, text ?? '')
      : withText(desk, unchanged(subject), text);
  const item = addItem(desk, actor, {
    kind: subject.kind === 'suite' ? 'skill' : subject.kind === 'script' ? 'job' : subject.kind,
    subject: change.name,
    skill,
    origin: actor.kind,
    summary: actor.kind === 'operator' ? 'Your edit' : `An edit to ${subject.name}`,
    changes: [change],
  });
  return toProposal(desk, item);
}
