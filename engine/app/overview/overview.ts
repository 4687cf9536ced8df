import type { Overview } from '../../../shared/overview.ts';
import { Refusal } from '../../../shared/reason.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { hasBeenIndexed } from '../../indexing/problems.ts';
import type { Desk } from '../../store/desk.ts';
import type { Session } from '../session.ts';
import { factsOf, hasHistory } from './facts.ts';
import type { Line } from './line.ts';
import { overviewLines } from './lines.ts';
import { changeMemory, readMemory } from './memory.ts';
import { afterVisit, lastVisit, rank } from './rank.ts';

type Engine = Pick<Session, 'desk' | 'problems' | 'hasCaughtUp'>;

/** An index that an earlier launch left says nothing of what happened since. */
const isRead = (engine: Engine): boolean => engine.hasCaughtUp() && hasBeenIndexed(engine.desk());

function currentLines(engine: Engine): Line[] {
  const desk = engine.desk();
  return overviewLines(
    factsOf(desk, engine.problems(), isRead(engine)),
    lastVisit(readMemory(desk), desk.now())?.at,
  );
}

export function overviewOf(engine: Engine): Overview {
  const desk = engine.desk();
  const [memory, now, read] = [readMemory(desk), desk.now(), isRead(engine)];
  const [facts, since] = [factsOf(desk, engine.problems(), read), lastVisit(memory, now)?.at];
  return {
    ...rank(overviewLines(facts, since), memory, now, read),
    last_visit: since ?? null,
    skills: facts.skills,
    jobs: facts.jobs.length,
    used: hasHistory(desk),
  };
}

/** A list that is not complete yet would make all the rest news next time, and end their snoozes. */
export function recordVisit(engine: Engine): void {
  if (!isRead(engine)) return;
  const [desk, lines] = [engine.desk(), currentLines(engine)];
  changeMemory(desk, (memory) => afterVisit(memory, lines, desk.now()));
}

export function snoozeLine(engine: Engine, id: string, days: number): void {
  const desk = engine.desk();
  const line = currentLines(engine).find((each) => each.id === id);
  if (!line) throw new Refusal('no_line', 'That is no longer on the overview.');
  const until = new Date(desk.now().getTime() + days * DAY_MS).toISOString();
  const snooze = { until, size: line.size, parts: line.parts };
  changeMemory(desk, (memory) => ({ ...memory, snoozes: { ...memory.snoozes, [id]: snooze } }));
}

export function unsnoozeLine(desk: Desk, id: string): void {
  changeMemory(desk, (memory) => {
    delete memory.snoozes[id];
    return memory;
  });
}
