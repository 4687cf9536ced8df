import { requireOperator } from '../../../shared/actor.ts';
import { overviewOf, recordVisit, snoozeLine, unsnoozeLine } from '../../app/overview/overview.ts';
import { procedures } from '../procedure.ts';

const { overview: on } = procedures;

export const overview = on.router({
  read: on.read.handler(({ context }) => overviewOf(context.session)),
  visit: on.visit.handler(({ context: { session, actor } }) => {
    requireOperator(actor, 'mark the overview as seen');
    recordVisit(session);
  }),
  snooze: on.snooze.handler(({ context: { session, actor }, input }) => {
    requireOperator(actor, 'snooze a line');
    snoozeLine(session, input.id, input.days);
  }),
  unsnooze: on.unsnooze.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'bring back a line');
    unsnoozeLine(desk, input.id);
  }),
});
