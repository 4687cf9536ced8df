import { changesInBatch, changeToVersion, reversed, skillLosses } from '../../jobs/skill-losses.ts';
import { duplicateGroups } from '../../library/duplicate-groups.ts';
import { libraryOf } from '../../library/library.ts';
import { proposeAction, proposeMerge } from '../../library/proposals.ts';
import { getItem } from '../../review/items.ts';
import { lossesBy } from '../../review/skill-findings.ts';
import { procedures } from '../procedure.ts';

const on = procedures.library;

export const library = on.router({
  list: on.list.handler(({ context: { desk } }) => desk.store.reading(() => libraryOf(desk))),
  duplicates: on.duplicates.handler(({ context }) => duplicateGroups(context.desk)),
  propose: on.propose.handler(({ context: { desk, actor }, input }) =>
    proposeAction(desk, actor, input.action, input.skills),
  ),
  merge: on.merge.handler(({ context: { desk, actor }, input }) =>
    proposeMerge(desk, actor, input.into, input.skills),
  ),
  losses: on.losses.handler(({ context: { desk }, input }) => {
    if ('proposal' in input) return lossesBy(desk, getItem(desk, input.proposal), input.undo);
    if ('subject' in input) return skillLosses(desk, changeToVersion(desk, input.subject, input.version));
    return skillLosses(desk, changesInBatch(desk, input.undo_batch).map(reversed));
  }),
});
