import { posix } from 'node:path';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { FirstSuite } from '../../../shared/contract/evaluation.ts';
import { isWaiting } from '../../../shared/proposal.ts';
import { Refusal } from '../../../shared/reason.ts';
import { FIRST_SUITE } from '../../../shared/suite.ts';
import { plural } from '../../../shared/words.ts';
import { fileAt, withText } from '../../review/changes.ts';
import { requireHash } from '../../review/edit.ts';
import { auditItem, type Change, getItem, type Item, saveItem } from '../../review/items.ts';
import { withInbox } from '../../review/lock.ts';
import { newSkillsOf, suitesBrought } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { snapshotText } from '../../versions/snapshots.ts';
import { starterSuite } from './draft.ts';
import { requireSuite } from './parse.ts';

/** The skill that a waiting proposal creates, and the suite file that is next to be approved for it. */
function placeIn(desk: Desk, item: Item): { skill: Change; file: Change } | undefined {
  const [skill] = isWaiting(item) && !item.fault ? newSkillsOf(item) : [];
  if (!skill) return undefined;
  const brought = suitesBrought(item, skill);
  const file = brought.find(({ approved, next }) => approved !== next) ?? brought[0];
  return { skill, file: file ?? fileAt(desk, 'suite', `${skill.path}/${FIRST_SUITE}`) };
}

/** The suite of the skill that a proposal creates: the one that it brings, or else one to start from. */
export function firstSuite(desk: Desk, item: Item): FirstSuite | null {
  const place = placeIn(desk, item);
  if (!place) return null;
  const { skill, file } = place;
  const text = snapshotText(desk, file.next);
  const state = text === null ? 'none' : file.approved === file.next ? 'approved' : 'unapproved';
  return { path: posix.relative(skill.path, file.path), text: text ?? starterSuite(), state };
}

/** A new skill has no folder to hold a suite, so this one waits in the proposal, judges it, and is written with it. */
export function approveFirstSuite(
  desk: Desk,
  actor: Actor,
  { id, text, expect }: { id: string; text: string; expect?: string },
): void {
  requireOperator(actor, 'approve a suite');
  withInbox(desk, () =>
    desk.store.transaction('desk', () => {
      const item = getItem(desk, id);
      requireHash(item, expect);
      const { file } = placeIn(desk, item) ?? {};
      if (!file) throw new Refusal('not_new', `Proposal ${id} does not wait to create a skill.`);
      const { cases } = requireSuite(text, file.path);
      if (cases.length === 0) throw new Refusal('no_suite', 'A suite needs at least one case.');
      const written = withText(desk, file, text);
      const changes = [
        ...item.changes.filter((change) => change !== file),
        { ...written, approved: written.next },
      ];
      const next = saveItem(desk, { ...item, changes, edited: true, opened: true });
      auditItem(
        desk,
        actor,
        'approve_suite',
        next,
        `Approved ${file.path}, with ${plural(cases.length, 'case')}`,
      );
    }),
  );
}
