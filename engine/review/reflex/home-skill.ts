import { stringify } from 'yaml';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Subject } from '../../../shared/version.ts';
import { homeSkillPath } from '../../hermes/layout.ts';
import { pluginOf } from '../../hermes/plugin-skills.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { wasSingleFile } from '../../versions/installed.ts';
import { skillsCalled } from '../../versions/subjects.ts';

/** The skill whose folder holds a reflex. `subject` is missing when approval will create it. */
export interface HomeSkill {
  name: string;
  path: string;
  subject?: Subject;
}

/** A single file has no folder, and a plugin's update replaces its folders. */
function canHoldReflex(desk: Desk, { id, path }: Subject): boolean {
  return !wasSingleFile(desk, id) && !pluginOf(desk.home.path, path);
}

export function homeSkillOf(desk: Desk, skill: string | null, reflexName: string): HomeSkill {
  const [approved] = reflexesCalled(desk, reflexName);
  // A skill named as its reflex would make that name ambiguous in every command.
  const ownName = `reflex-${reflexName}`.slice(0, 64);
  for (const name of [skill ?? approved?.skill, ownName]) {
    const found = name ? skillsCalled(desk, name).filter((one) => canHoldReflex(desk, one)) : [];
    const subject =
      found.length > 1 ? found.find(({ path }) => approved?.path.startsWith(`${path}/`)) : found[0];
    if (subject) return { name: subject.name, path: subject.path, subject };
    if (found.length > 1) {
      throw new Refusal(
        'ambiguous',
        `Two skills are called "${name}": ${found.map(({ path }) => path).join(' and ')}. Rename one.`,
      );
    }
  }
  return { name: ownName, path: homeSkillPath('reflexes', ownName) };
}

export function skillText(name: string, description: string, body: string): string {
  return `---\n${stringify({ name, description: description.slice(0, 200) }, { version: '1.1', lineWidth: 0 })}---\n\n${body}\n`;
}

/** It says nothing of the steps, so it stays true, and its approval holds, when the reflex is edited. */
export function smallSkill(name: string, file: ReflexFile): string {
  const body = `# ${name}\n\nThis skill holds the reflex \`reflexes/${file.name}.yaml\`, which Reflex Desk runs once its operator has approved it.\nThere is nothing here for the agent to follow.`;
  return skillText(name, `Holds the reflex ${file.name}. No need to load it.`, body);
}
