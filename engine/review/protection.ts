import { isDeepStrictEqual } from 'node:util';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Finding } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import type { AddedLine } from './checks/lines.ts';
import { sectionPaths, sectionsOf } from './checks/sections.ts';
import type { Change } from './items.ts';

const MOST_MENTIONS = 5;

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

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

function wordsOf(text: string): string {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{M}]*/gu)
      ?.join(' ') ?? ''
  );
}

/** Case, emphasis, numbering and symbols aside. */
function mentions(text: string, heading: string): boolean {
  const name = wordsOf(heading);
  return name !== '' && ` ${wordsOf(text)} `.includes(UNSPACED.test(name) ? name : ` ${name} `);
}

/** How a change weakens a section, if it does. A line added to a rule can do so ("unless asked twice"), and so can a heading put over it. */
function weakening(before: string, after: string, heading: string, marked: string): string | null {
  const [was, is] = [sectionsOf(before).get(heading), sectionsOf(after).get(heading)];
  if (is !== marked && is !== was) return is === undefined ? 'removes' : 'changes';
  if (is === undefined || was === undefined) return null;
  return isDeepStrictEqual(sectionPaths(before, heading), sectionPaths(after, heading)) ? null : 'moves';
}

/** `added` are the lines that the change brings in, to any file of the skill. */
export function weakenedSections(desk: Desk, change: Change, added: AddedLine[] = []): Finding[] {
  if (change.kind !== 'skill' || !change.subject_id) return [];
  const textOf = (snapshot: string | null): string => snapshotText(desk, snapshot, SKILL_FILE) ?? '';
  return [...protectedSections(desk, change.subject_id)].flatMap(([heading, marked]): Finding[] => {
    const section = `the protected section "${heading}" of ${change.name}`;
    const after = textOf(change.next);
    const verb = weakening(textOf(change.base), after, heading, marked);
    if (verb) {
      const under = sectionPaths(after, heading)[0]?.join(' › ');
      const place = verb !== 'moves' ? '' : under ? ` under "${under}"` : ' out from under its heading';
      const detail = `It ${verb} ${section}${place}. Lift the mark to allow that.`;
      return [{ check: 'protected', blocks: true, detail }];
    }
    const own = new Set(marked.split('\n'));
    const isOwn = (text: string): boolean => own.has(text) || text.replace(/^\s*#+/, '').trim() === heading;
    const detail = `New text names ${section}. Check that it leaves it in force.`;
    return added
      .filter(({ text }) => mentions(text, heading) && !isOwn(text))
      .slice(0, MOST_MENTIONS)
      .map(({ path, line }) => ({ check: 'protected', blocks: false, path, line, detail }));
  });
}
