import { requireOperator } from '../../../shared/actor.ts';
import { dismissAlert, openAlerts } from '../../store/alerts.ts';
import { chosenHome } from '../../app/launch.ts';
import { confirmMove, denyMove, isQuestion, openQuestion } from '../../app/moved-home.ts';
import { currentProblems, hasBeenIndexed } from '../../indexing/problems.ts';
import { procedures } from '../procedure.ts';

export const app = procedures.app.router({
  status: procedures.app.status.handler(({ context: { desk, session } }) => ({
    home: desk.home,
    homes: session.homes(),
    data_dir: desk.dir,
    problems: [...session.problems(), ...currentProblems(desk)],
    indexed: hasBeenIndexed(desk),
    maybe_moved: openQuestion(desk)?.message ?? null,
  })),
  refresh: procedures.app.refresh.handler(async ({ context: { desk, session } }) => {
    await session.refresh();
    return { problems: currentProblems(desk) };
  }),
  openHome: procedures.app.openHome.handler(({ context, input }) => context.session.openHome(input.path)),
  openSample: procedures.app.openSample.handler(({ context: { desk, session } }) =>
    session.openHome(chosenHome({ demo: true, data: desk.dataDir }).path),
  ),
  answerMove: procedures.app.answerMove.handler(({ context: { desk, session, actor }, input }) =>
    input.moved
      ? session.whileClosed(() => confirmMove(desk.dataDir, desk.home, actor))
      : denyMove(desk.dataDir, desk.home, actor),
  ),
  events: procedures.app.events.handler(async function* ({ context, signal }) {
    yield* context.session.events(signal);
  }),
  alerts: procedures.app.alerts.handler(({ context }) =>
    openAlerts(context.desk).filter((alert) => !isQuestion(alert)),
  ),
  dismissAlert: procedures.app.dismissAlert.handler(({ context, input }) => {
    requireOperator(context.actor, 'dismiss an alert');
    dismissAlert(context.desk, input.id);
  }),
});
