import { join } from 'node:path';
import { requireOperator } from '../../../shared/actor.ts';
import { dismissAlert, openAlerts } from '../../store/alerts.ts';
import { chosenHome } from '../../app/launch.ts';
import { confirmMove, denyMove, isQuestion, openQuestion } from '../../app/moved-home.ts';
import { restoreDesk } from '../../app/restore.ts';
import { requireHome } from '../../hermes/home-signs.ts';
import { homeAt } from '../../hermes/homes.ts';
import { backUpNow, backupsWithSizes } from '../../store/backups.ts';
import { BACKUPS } from '../../store/damage.ts';
import { currentProblems, hasBeenIndexed, historyProblem } from '../../indexing/problems.ts';
import { procedures } from '../procedure.ts';

export const app = procedures.app.router({
  status: procedures.app.status.handler(({ context: { desk, session } }) => ({
    home: desk.home,
    homes: session.homes(),
    data_dir: desk.dir,
    problems: [...session.problems(), ...currentProblems(desk)],
    history_problem: historyProblem(desk),
    indexed: hasBeenIndexed(desk),
    maybe_moved: openQuestion(desk)?.message ?? null,
  })),
  refresh: procedures.app.refresh.handler(async ({ context: { desk, session } }) => {
    await session.refresh();
    return { problems: currentProblems(desk) };
  }),
  openHome: procedures.app.openHome.handler(({ context: { session }, input }) => {
    const { path } = homeAt(input.path);
    if (!session.homes().some((home) => home.path === path)) requireHome(path);
    return session.openHome(path);
  }),
  closeHome: procedures.app.closeHome.handler(({ context, input }) => context.session.closeHome(input.path)),
  openSample: procedures.app.openSample.handler(({ context: { desk, session } }) =>
    session.openHome(chosenHome({ demo: true, data: desk.dataDir }).path),
  ),
  answerMove: procedures.app.answerMove.handler(({ context: { desk, session, actor }, input }) =>
    input.moved
      ? session.whileClosed(() => confirmMove(desk.dataDir, desk.home, actor))
      : denyMove(desk.dataDir, desk.home, actor),
  ),
  backups: procedures.app.backups.handler(({ context: { desk } }) => ({
    folder: join(desk.dir, BACKUPS),
    backups: backupsWithSizes(desk),
  })),
  backUp: procedures.app.backUp.handler(({ context: { desk, actor } }) => {
    // A new backup pushes an old one out.
    requireOperator(actor, 'make a backup');
    return backUpNow(desk);
  }),
  restore: procedures.app.restore.handler(({ context: { desk, session, actor }, input }) => {
    const { dataDir, home, dir, now } = desk;
    return session.whileClosed(
      () => void restoreDesk({ dataDir, home, dir, now }, actor, { backup: input.name }),
    );
  }),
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
