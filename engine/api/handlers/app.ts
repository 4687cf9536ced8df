import { requireOperator } from '../../../shared/actor.ts';
import { dismissAlert, openAlerts } from '../../store/alerts.ts';
import { chosenHome } from '../../app/launch.ts';
import { confirmMove, denyMove, isQuestion, openQuestion } from '../../app/moved-home.ts';
import { currentProblems, hasBeenIndexed } from '../../indexing/problems.ts';
import { api } from '../procedure.ts';

export const app = api.app.router({
  status: api.app.status.handler(({ context: { desk, session } }) => ({
    home: desk.home,
    homes: session.homes(),
    data_dir: desk.dir,
    problems: [...session.problems(), ...currentProblems(desk)],
    indexed: hasBeenIndexed(desk),
    maybe_moved: openQuestion(desk)?.message ?? null,
  })),
  refresh: api.app.refresh.handler(async ({ context: { desk, session } }) => {
    await session.refresh();
    return { problems: currentProblems(desk) };
  }),
  openHome: api.app.openHome.handler(({ context, input }) => context.session.openHome(input.path)),
  openSample: api.app.openSample.handler(({ context: { desk, session } }) =>
    session.openHome(chosenHome({ demo: true, data: desk.dataDir }).path),
  ),
  answerMove: api.app.answerMove.handler(({ context: { desk, session, actor }, input }) =>
    input.moved
      ? session.whileClosed(() => confirmMove(desk.dataDir, desk.home, actor))
      : denyMove(desk.dataDir, desk.home, actor),
  ),
  events: api.app.events.handler(async function* ({ context, signal }) {
    yield* context.session.events(signal);
  }),
  alerts: api.app.alerts.handler(({ context }) =>
    openAlerts(context.desk).filter((alert) => !isQuestion(alert)),
  ),
  dismissAlert: api.app.dismissAlert.handler(({ context, input }) => {
    requireOperator(context.actor, 'dismiss an alert');
    dismissAlert(context.desk, input.id);
  }),
});
