import { requireOperator } from '../../../shared/actor.ts';
import { jobNames } from '../../episodes/job-names.ts';
import { findReflex, listReflexes } from '../../reflexes/registry/reflexes.ts';
import { reapproveBinding } from '../../review/reflex/reapproval.ts';
import { checklistOf } from '../../routing/checklist/checklist.ts';
import { findDecision, listDecisions } from '../../routing/decisions.ts';
import { moveReflex } from '../../routing/moves.ts';
import { reflexDetail, reflexRow } from '../../routing/report.ts';
import { savings } from '../../routing/savings.ts';
import { acknowledge } from '../../routing/shadow.ts';
import { readSwitches, setSwitch, tuningSettings } from '../../routing/switches.ts';
import { tryRequests } from '../../routing/trials.ts';
import { reportWrong, withdrawWrong } from '../../routing/wrong.ts';
import { procedures } from '../procedure.ts';

export const routing = procedures.routing.router({
  route: procedures.routing.route.handler(({ context: { desk }, input }) =>
    tryRequests(desk, input.requests, input.what_if),
  ),
  switches: procedures.routing.switches.handler(({ context }) => readSwitches(context.desk)),
  setSwitch: procedures.routing.setSwitch.handler(({ context, input }) =>
    setSwitch(context.desk, context.actor, input),
  ),
  tuning: procedures.routing.tuning.handler(({ context }) => tuningSettings.read(context.desk)),
  setTuning: procedures.routing.setTuning.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'change how requests are routed');
    return tuningSettings.change(desk, actor, input);
  }),
  reflexes: procedures.routing.reflexes.handler(({ context: { desk } }) => {
    const names = jobNames(desk);
    return listReflexes(desk).map((reflex) => reflexRow(desk, reflex, names));
  }),
  reflex: procedures.routing.reflex.handler(({ context: { desk }, input }) =>
    reflexDetail(desk, findReflex(desk, input.name)),
  ),
  checklist: procedures.routing.checklist.handler(({ context, input }) => checklistOf(context.desk, input)),
  move: procedures.routing.move.handler(({ context: { desk, actor }, input }) =>
    reflexRow(desk, moveReflex(desk, actor, input)),
  ),
  reapprove: procedures.routing.reapprove.handler(({ context: { desk, actor }, input }) =>
    reflexRow(desk, reapproveBinding(desk, actor, findReflex(desk, input.name), input.hash)),
  ),
  decisions: procedures.routing.decisions.handler(({ context, input }) => listDecisions(context.desk, input)),
  why: procedures.routing.why.handler(({ context, input }) => findDecision(context.desk, input.id)),
  acknowledge: procedures.routing.acknowledge.handler(({ context: { desk, actor }, input }) => {
    acknowledge(desk, actor, findDecision(desk, input.id));
    return findDecision(desk, input.id);
  }),
  reportWrong: procedures.routing.reportWrong.handler(({ context: { desk, actor }, input }) => {
    const decision = findDecision(desk, input.id);
    reportWrong(desk, actor, decision, input.reason);
    return findDecision(desk, decision.id);
  }),
  withdrawWrong: procedures.routing.withdrawWrong.handler(({ context: { desk, actor }, input }) => {
    const decision = findDecision(desk, input.id);
    withdrawWrong(desk, actor, decision);
    return findDecision(desk, decision.id);
  }),
  savings: procedures.routing.savings.handler(({ context, input }) => savings(context.desk, input)),
});
