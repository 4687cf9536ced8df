import { requireOperator } from '../../../shared/actor.ts';
import { decideMany } from '../../review/bulk.ts';
import { filesOf } from '../../review/changes.ts';
import { approve, reject, reopen } from '../../review/decide.ts';
import { mergeInto, nearDuplicates } from '../../review/duplicates.ts';
import { editProposal, startEdit } from '../../review/edit.ts';
import { changePolicies, guardStatus, switchGuard } from '../../review/guard-switch.ts';
import { getItem } from '../../review/items.ts';
import { merge } from '../../review/merge.ts';
import { toProposal } from '../../review/proposals.ts';
import { protect } from '../../review/protection.ts';
import { countWaiting, listProposals, openItem, reviewOf } from '../../review/reading.ts';
import { recover } from '../../review/recovered.ts';
import { skillContext } from '../../review/skill-context.ts';
import { undo } from '../../review/undo.ts';
import { keepUnsaved } from '../../review/unsaved.ts';
import { acceptOffer } from '../../routing/offers.ts';
import { findSubject } from '../../versions/subjects.ts';
import { procedures } from '../procedure.ts';

const on = procedures.inbox;

export const inbox = on.router({
  list: on.list.handler(({ context: { desk, actor }, input }) => listProposals(desk, actor, input.decided)),
  counts: on.counts.handler(({ context }) => countWaiting(context.desk)),
  diff: on.diff.handler(({ context: { desk, actor }, input }) => {
    const item = openItem(desk, actor, input.id);
    return { hash: item.hash, files: filesOf(desk, item), proposal: toProposal(desk, item) };
  }),
  review: on.review.handler(({ context: { desk, actor }, input }) => reviewOf(desk, actor, input.id)),
  duplicates: on.duplicates.handler(({ context: { desk }, input }) =>
    nearDuplicates(desk, getItem(desk, input.id)),
  ),
  skillContext: on.skillContext.handler(({ context: { desk }, input }) =>
    skillContext(desk, findSubject(desk, `skill:${input.id}`)),
  ),

  approve: on.approve.handler(({ context: { desk, actor }, input: { id, ...approval } }) =>
    approve(desk, actor, id, { ...approval, acceptOffer }),
  ),
  reject: on.reject.handler(({ context: { desk, actor }, input }) =>
    reject(desk, actor, input.id, input.reason, input.expect),
  ),
  reopen: on.reopen.handler(({ context: { desk, actor }, input }) => reopen(desk, actor, input.id)),
  undo: on.undo.handler(({ context: { desk, actor }, input }) => undo(desk, actor, input.id)),
  decideMany: on.decideMany.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'decide proposals');
    return decideMany(desk, actor, input.items, input.decision);
  }),

  startEdit: on.startEdit.handler(({ context: { desk, actor }, input }) =>
    startEdit(desk, actor, input.subject, input.files),
  ),
  edit: on.edit.handler(({ context: { desk, actor }, input }) =>
    editProposal(desk, actor, input.id, input.files, input.expect),
  ),
  keepUnsaved: on.keepUnsaved.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'edit a proposal');
    keepUnsaved(desk, input.id, input.files);
  }),
  merge: on.merge.handler(({ context: { desk, actor }, input }) =>
    toProposal(desk, merge(desk, actor, input.id)),
  ),
  mergeInto: on.mergeInto.handler(({ context: { desk, actor }, input }) =>
    toProposal(desk, mergeInto(desk, actor, input.id, input.skill)),
  ),
  recover: on.recover.handler(({ context: { desk, actor }, input }) =>
    recover(desk, actor, input.skill, input.text_hash),
  ),
  protect: on.protect.handler(({ context: { desk, actor }, input }) =>
    protect(desk, actor, findSubject(desk, `skill:${input.skill}`), input.heading, input.on),
  ),

  guard: on.guard.handler(({ context }) => guardStatus(context.desk)),
  switchGuard: on.switchGuard.handler(({ context: { desk, actor }, input }) =>
    switchGuard(desk, actor, input.on),
  ),
  changePolicies: on.changePolicies.handler(({ context: { desk, actor }, input }) =>
    changePolicies(desk, actor, input),
  ),
});
