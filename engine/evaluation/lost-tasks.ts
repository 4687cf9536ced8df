import { taskLink, taskTitle } from '../../shared/task-names.ts';
import { plural } from '../../shared/words.ts';
import { raiseAlert } from '../store/alerts.ts';
import type { Desk } from '../store/desk.ts';
import { IS_DAILY } from './daily-opinion.ts';
import { getTask } from './tasks.ts';

/**
 * Records the end of each task that died with its process, and raises an alert, since nobody saw it end.
 * The daily second opinion starts again by itself.
 */
export function reportLostTasks(desk: Desk): void {
  const ids = desk.store
    .sql<string>(`SELECT id FROM jobs WHERE job ->> 'state' = 'running' AND NOT (${IS_DAILY})`)
    .pluck()
    .all();
  for (const task of ids.map((id) => getTask(desk, id))) {
    if (task.state !== 'failed') continue;
    desk.store.transaction('desk', () => {
      const { changes } = desk.store
        .sql("UPDATE jobs SET job = ? WHERE id = ? AND job ->> 'state' = 'running'")
        .run(JSON.stringify(task), task.id);
      if (changes === 0) return;
      const spent = `${task.done} of ${plural(task.total, 'run')} and ${plural(task.tokens, 'token')}`;
      raiseAlert(desk, {
        id: `task_lost:${task.id}`,
        alert_type: 'task_lost',
        subject: task.subject,
        message: `${taskTitle(task)} did not finish: the desk closed or crashed after ${spent}. Start it again to get its result.`,
        at: desk.now().toISOString(),
        link: taskLink(task),
      });
    });
  }
}
