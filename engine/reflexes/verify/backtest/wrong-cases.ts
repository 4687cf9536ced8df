import type { BacktestCase } from '../../../../shared/candidate.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import type { Desk } from '../../../store/desk.ts';
import { sameCall, splitCall } from '../../learn/compiling/call-parts.ts';
import { buildMatcher, type Circumstances } from '../../match/matcher.ts';
import { planSteps } from '../../program/plan.ts';

export interface WrongCase {
  request: string;
  episode_id: string | null;
  reason: string;
  /** What the reflex planned, as `planSteps` gave it. Without it, any fire on the request is wrong. */
  steps?: ToolCall[];
}

/** "This was wrong": from now on the request is a case in the reflex's back-test. */
export function addWrongCase(
  desk: Desk,
  reflex: string,
  { request, episode_id, reason, steps }: WrongCase,
): void {
  desk.store
    .sql('INSERT OR REPLACE INTO wrong_cases VALUES (?, ?, ?, ?, ?, ?)')
    .run(reflex, request, episode_id, steps ? JSON.stringify(steps) : null, reason, desk.now().toISOString());
}

export function removeWrongCase(desk: Desk, reflex: string, request: string): void {
  desk.store.sql('DELETE FROM wrong_cases WHERE reflex = ? AND request = ?').run(reflex, request);
}

type Row = Omit<WrongCase, 'steps'> & { steps: string | null; at: string };

function samePlan(recorded: ToolCall[], planned: ToolCall[]): boolean {
  return (
    recorded.length === planned.length &&
    recorded.every((call, i) => sameCall(splitCall(call), splitCall(planned[i] ?? call)))
  );
}

/** Each stays wrong for as long as the file would do the same again. */
export function wrongCases(desk: Desk, file: ReflexFile, circumstances: Circumstances): BacktestCase[] {
  const rows = desk.store.sql<Row>('SELECT * FROM wrong_cases WHERE reflex = ?').all(file.name);
  const matcher = rows.length > 0 ? buildMatcher([{ file }], circumstances) : null;
  return rows.map(({ request, episode_id, steps, reason, at }) => {
    const fit = matcher?.match(request, { now: new Date(at) }).fit;
    const plan = fit && planSteps(file, fit.slots, new Date(at), circumstances);
    const repeats =
      plan?.ok === true && (steps === null || samePlan(JSON.parse(steps) as ToolCall[], plan.steps));
    const detail = `You marked this as wrong (${reason})${repeats ? ', and the reflex would do the same again' : '; the reflex no longer does it'}.`;
    return {
      episode_id,
      at,
      request,
      slots: fit?.slots ?? {},
      verdict: repeats ? 'wrong' : 'declined',
      detail,
      branch: null,
      line: null,
    };
  });
}
