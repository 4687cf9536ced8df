import type { WeightsReport } from '../../shared/contract/outcomes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { DEFAULT_WEIGHTS, type Findings, SIGNALS, type Weights } from './judge.ts';
import { agreement, type Lesson, teaches } from './learning.ts';

const CURSOR = 'outcomes:weights';

export function currentWeights(desk: Desk): Weights {
  return { ...DEFAULT_WEIGHTS, ...(JSON.parse(readCursor(desk, CURSOR) ?? '{}') as Weights) };
}

/** Says whether they differ from those in force. */
export function saveWeights(desk: Desk, weights: Weights): boolean {
  const changed = JSON.stringify(weights) !== JSON.stringify(currentWeights(desk));
  if (changed) writeCursor(desk, CURSOR, JSON.stringify(weights));
  return changed;
}

/** The operator's verdicts, in the order given. A model's teach nothing. */
export function lessonsOf(desk: Desk): Lesson[] {
  return desk.store
    .sql<Omit<Lesson, 'findings' | 'skills'> & { findings: string; skills: string }>(
      `SELECT seq, episode_id, at, outcome, signals_said, findings, skills FROM verdicts
       WHERE judged_by = 'operator' AND outcome IS NOT NULL ORDER BY seq`,
    )
    .all()
    .map((row) => ({
      ...row,
      findings: JSON.parse(row.findings) as Findings,
      skills: JSON.parse(row.skills) as string[],
    }));
}

export function weightsReport(desk: Desk): WeightsReport {
  const lessons = lessonsOf(desk).filter(teaches);
  const weights = currentWeights(desk);
  return {
    verdicts: lessons.length,
    agreed_before: agreement(lessons, DEFAULT_WEIGHTS),
    agreed_after: agreement(lessons, weights),
    signals: SIGNALS.filter(({ weight }) => weight !== 0).map(({ code, label, weight }) => ({
      code,
      label,
      default_weight: weight,
      weight: weights[code] ?? weight,
      episodes: lessons
        .filter(({ findings }) => code in findings.strengths)
        .map((lesson) => lesson.episode_id),
    })),
  };
}
