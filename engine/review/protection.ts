import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Finding } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { sectionsOf } from './checks/sections.ts';
import type { Change } from './items.ts';

/** The text that each marked section of a skill had when the operator marked it, by heading. */
export function protectedSections(desk: Desk, skillId: string): Map<string, string> {
  const rows = desk.store
    .sql<{ heading: string; text: string }>(
      'SELECT heading, text FROM protected_sections WHERE subject_id = ?',
    )
    .all(skillId);
  return new Map(rows.map(({ heading, text }) => [heading, text]));
}

function sectionsIn(desk: Desk, snapshot: string | null): Map<string, string> {
  return sectionsOf(snapshotText(desk, snapshot, SKILL_FILE) ?? '');
}

/** A skill's sections, with any that is marked and has since gone. */
export function listSections(desk: Desk, skill: Subject): { heading: string; protected: boolean }[] {
  const marked = protectedSections(desk, skill.id);
  const headings = new Set([...sectionsIn(desk, skill.snapshot).keys(), ...marked.keys()]);
  return [...headings].map((heading) => ({ heading, protected: marked.has(heading) }));
}

export function protect(desk: Desk, actor: Actor, skill: Subject, heading: string, on: boolean): void {
  requireOperator(actor, 'mark a section or lift its mark');
  if (
    on === protectedSections(desk, skill.id).has(heading) &&
    (on || sectionsIn(desk, skill.snapshot).has(heading))
  )
    return;
  const text = (on ? sectionsIn(desk, skill.snapshot) : protectedSections(desk, skill.id)).get(heading);
  if (text === undefined)
    throw new Refusal('no_section', `${skill.name} has no section headed "${heading}".`);
  desk.store.transaction('desk', () => {
    if (on) desk.store.sql('INSERT INTO protected_sections VALUES (?, ?, ?)').run(skill.id, heading, text);
    else
      desk.store
        .sql('DELETE FROM protected_sections WHERE subject_id = ? AND heading = ?')
        .run(skill.id, heading);
    audit(desk, actor, {
      action: on ? 'protect' : 'unprotect',
      subject: skill.name,
      reason: `Section "${heading}"`,
      detail: { skill: skill.name },
    });
  });
}

/** An added line can weaken a rule as well as a removed one ("unless asked twice"), so any change of words counts. */
export function weakenedSections(desk: Desk, change: Change): Finding[] {
  const marked =
    change.kind === 'skill' && change.subject_id
      ? protectedSections(desk, change.subject_id)
      : new Map<string, string>();
  if (marked.size === 0) return [];
  const [before, after] = [sectionsIn(desk, change.base), sectionsIn(desk, change.next)];
  return [...marked].flatMap(([heading, text]): Finding[] => {
    if (after.get(heading) === text || after.get(heading) === before.get(heading)) return [];
    const detail = `It ${after.has(heading) ? 'changes' : 'removes'} the protected section "${heading}" of ${change.name}. Lift the mark to allow that.`;
    return [{ check: 'protected', blocks: true, detail }];
  });
}
