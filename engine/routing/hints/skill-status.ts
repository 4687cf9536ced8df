import type { Switches } from '../../../shared/switches.ts';
import { skillRecord } from '../../confidence/records.ts';
import type { Desk } from '../../store/desk.ts';

const MODES_NAMED = 3;

/** A skill's record in the desk's own words. It holds no transcript text, so it may be shown to anyone's model. */
interface SkillStatus {
  score: number | null;
  record: string;
  failing: string | null;
  /** The commonest first. */
  modes: string[];
}

export function skillStatus(desk: Desk, skill: string): SkillStatus {
  const found = skillRecord(desk, skill);
  return {
    score: found.confidence_score,
    record: `${found.success_count} succeeded, ${found.failure_count} failed`,
    failing: found.failing,
    modes: [...new Set(found.failure_modes.filter(({ count }) => count > 0).map(({ name }) => name))].slice(
      0,
      MODES_NAMED,
    ),
  };
}

/** What the model is told as it loads a skill that is failing; null for any other. */
export function warningFor(
  desk: Desk,
  skill: string,
  { routing, warnings, skills_off }: Switches,
): string | null {
  if (!routing || !warnings || skills_off.includes(skill)) return null;
  const { failing, record, modes } = skillStatus(desk, skill);
  if (failing === null) return null;
  const mode = modes[0] ? ` Its main failure mode: ${modes[0]}.` : '';
  return `[Reflex Desk: the skill ${JSON.stringify(skill)} ${failing} (in all, ${record}).${mode} Check each step's result.]`;
}
