import { skillTexts } from '../../../episodes/skill-texts.ts';
import type { Desk } from '../../../store/desk.ts';

/** The skill as the model first saw it. A later edit must not rename the slots of a reflex under review. */
export function firstSkillText(desk: Desk, skill: string): string | undefined {
  return skillTexts(desk, skill)[0]?.text;
}
