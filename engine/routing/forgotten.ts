import type { Forgetting } from '../../shared/contract/episodes.ts';
import type { Desk } from '../store/desk.ts';

const BLANK = JSON.stringify({
  reflex: null,
  slots: {},
  steps: [],
  reasons: [{ code: 'forgotten', detail: 'Its episode was forgotten, and its words with it.' }],
  fit: null,
  runners_up: [],
  hint: null,
});

/** What happened stays on record, and in the counts; what was said, run and printed goes. Gives how many there were. */
export function blankDecisions({ store }: Desk, where: string, values: object): number {
  const own = `SELECT seq FROM decisions WHERE ${where}`;
  if (!store.sql(own).get(values)) return 0;
  return store.transaction('desk', () => {
    for (const sql of [
      `DELETE FROM wrong_cases WHERE (reflex, request) IN
         (SELECT reflex, request FROM decisions JOIN runs USING (seq) WHERE wrong IS NOT NULL AND seq IN (${own}))`,
      `UPDATE runs SET steps = '[]', detail = '', line = NULL, seen = NULL WHERE seq IN (${own})`,
      `UPDATE shadow_runs SET model_steps = '[]', detail = '', line = NULL WHERE seq IN (${own})`,
    ])
      store.sql(sql).run(values);
    return store
      .sql(
        `UPDATE decisions SET request = '', decision = json_set(@blank, '$.route', route) WHERE seq IN (${own})`,
      )
      .run({ ...values, blank: BLANK }).changes;
  });
}

/** The plugin sees turns that Hermes never saves, or prunes before they are read. Their decisions have no episode. */
export function forgetUnsaved(desk: Desk, which: Forgetting): number {
  const unsaved = (condition: string, value: string): number =>
    blankDecisions(desk, `episode_id IS NULL AND request <> '' AND ${condition}`, { value });
  if ('session_id' in which) return unsaved('session_id = @value', which.session_id);
  if ('before' in which) return unsaved('at < @value', new Date(which.before).toISOString());
  return 'person' in which ? unsaved('person = @value', which.person) : 0;
}
