import { z } from 'zod';
import { skillFileFault } from '../../hermes/skill-limits.ts';
import { parseSkill, SKILL_FILE } from '../../hermes/skills.ts';
import { sectionsOf } from '../../review/checks/sections.ts';
import { findSecrets, MASK } from '../../text/secrets.ts';

const [GROWTH, LEAST_GROWTH] = [0.2, 500];

export const Edit = z.object({
  summary: z.string().trim().min(1),
  replacements: z
    .array(z.object({ find: z.string(), replace: z.string() }))
    .min(1)
    .max(20),
});
export type Edit = z.infer<typeof Edit>;

/** What every version must keep, however many rounds lie between it and the current one. */
export interface Bounds {
  current: string;
  protectedHeadings: string[];
}

export function mostCharacters({ current }: Bounds): number {
  return current.length + Math.max(LEAST_GROWTH, Math.floor(GROWTH * current.length));
}

function faultIn(text: string, bounds: Bounds): string | null {
  const { current, protectedHeadings } = bounds;
  const [before, after] = [sectionsOf(current), sectionsOf(text)];
  const touched = protectedHeadings.find((heading) => before.get(heading) !== after.get(heading));
  if (touched !== undefined) return `It changes the protected section "${touched}".`;
  if (text.length > mostCharacters(bounds))
    return `It grows the skill to ${text.length} characters; the limit is ${mostCharacters(bounds)}.`;
  if (
    text.split(MASK).length > current.split(MASK).length ||
    findSecrets(text).length > findSecrets(current).length
  )
    return 'It writes a secret, or a masked one, into the skill.';
  const broken = skillFileFault(SKILL_FILE, text);
  if (broken && !skillFileFault(SKILL_FILE, current)) return broken;
  return parseSkill(text).name === parseSkill(current).name ? null : 'It renames the skill.';
}

/** An empty `find` appends. */
export function applyEdit(
  parent: string,
  { replacements }: Edit,
  bounds: Bounds,
): { text: string } | { fault: string } {
  const asInFile = (text: string): string => text.replace(/\r?\n/g, parent.includes('\r\n') ? '\r\n' : '\n');
  let text = parent;
  for (const { find, replace } of replacements) {
    const parts = find === '' ? [text, ''] : text.split(asInFile(find));
    if (parts.length !== 2)
      return { fault: `The text that it replaces is in the skill ${parts.length - 1} times.` };
    text = parts.join(asInFile(replace));
  }
  const fault = faultIn(text, bounds);
  return fault === null ? { text } : { fault };
}
