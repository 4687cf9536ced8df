import { requireOperator } from '../../../shared/actor.ts';
import { cronJobNames } from '../../hermes/cron.ts';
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
import { api } from '../procedure.ts';

export const routing = api.routing.router({
  route: api.routing.route.handler(({ context: { desk }, input }) =>
    tryRequests(desk, input.requests, input.what_if),
  ),
  switches: api.routing.switches.handler(({ context }) => readSwitches(context.desk)),
  setSwitch: api.routing.setSwitch.handler(({ context, input }) =>
    setSwitch(context.desk, context.actor, input),
  ),
  tuning: api.routing.tuning.handler(({ context }) => tuningSettings.read(context.desk)),
  setTuning: api.routing.setTuning.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'change how requests are routed');
    return tuningSettings.change(desk, actor, input);
  }),
  reflexes: api.routing.reflexes.handler(({ context: { desk } }) => {
    const jobNames = cronJobNames(desk.home.path);
    return listReflexes(desk).map((reflex) => reflexRow(desk, reflex, jobNames));
  }),
  reflex: api.routing.reflex.handler(({ context: { desk }, input }) =>
    reflexDetail(desk, findReflex(desk, input.name)),
  ),
  checklist: api.routing.checklist.handler(({ context, input }) => checklistOf(context.desk, input)),
  move: api.routing.move.handler(({ context: { desk, actor }, input }) =>
    reflexRow(desk, moveReflex(desk, actor, input)),
  ),
  reapprove: api.routing.reapprove.handler(({ context: { desk, actor }, input }) =>
    reflexRow(desk, reapproveBinding(desk, actor, findReflex(desk, input.name), input.hash)),
  ),
  decisions: api.routing.decisions.handler(({ context, input }) => listDecisions(context.desk, input)),
  why: api.routing.why.handler(({ context, input }) => findDecision(context.desk, input.id)),
  acknowledge: api.routing.acknowledge.handler(({ context: { desk, actor }, input }) => {
    acknowledge(desk, actor, findDecision(desk, input.id));
    return findDecision(desk, input.id);
  }),
  reportWrong: api.routing.reportWrong.handler(({ context: { desk, actor }, input }) => {
    const decision = findDecision(desk, input.id);
    reportWrong(desk, actor, decision, input.reason);
    return findDecision(desk, decision.id);
  }),
  withdrawWrong: api.routing.withdrawWrong.handler(({ context: { desk, actor }, input }) => {
    const decision = findDecision(desk, input.id);
    withdrawWrong(desk, actor, decision);
    return findDecision(desk, decision.id);
  }),
  savings: api.routing.savings.handler(({ context, input }) => savings(context.desk, input)),
});
