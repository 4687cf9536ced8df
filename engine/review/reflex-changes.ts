import type { Actor } from '../../shared/actor.ts';
import type { Finding } from '../../shared/proposal.ts';
import { parseReflex } from '../reflexes/program/file/parse.ts';
import { isApprovedText } from '../reflexes/registry/approvals.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import type { Write } from '../versions/write.ts';
import { fileAt, withText } from './changes.ts';
import type { Change, Item } from './items.ts';
import { approveReflex, checkReflexApproval } from './reflex/approval.ts';
import { leftUnbound, reflexText } from './reflex/bound.ts';
import { homeSkillOf } from './reflex/home-skill.ts';

/** A reflex's text against the file that approval would write, if there is one. The name in the text wins over `fallback`. */
export function reflexChange(desk: Desk, fallback: string, skill: string | null, yaml: string): Change {
  const parsed = parseReflex(yaml);
  const name = parsed.ok ? parsed.file.name : fallback;
  // Where its skill is in doubt, the checks say so.
  const home = attempt(() => homeSkillOf(desk, skill, name));
  const file = fileAt(desk, 'reflex', `${home.ok ? home.path : `skills/${name}`}/reflexes/${name}.yaml`);
  return withText(desk, { ...file, name }, yaml);
}

export function isApprovedReflex(desk: Desk, { kind, subject_id, next }: Change): boolean {
  return (
    kind === 'reflex' &&
    !!subject_id &&
    next !== null &&
    isApprovedText(desk, subject_id, snapshotText(desk, next) ?? '')
  );
}

export function reflexFindings(desk: Desk, item: Item): Finding[] {
  const yaml = reflexText(desk, item);
  if (yaml === null) return [];
  const causes = checkReflexApproval(desk, { skill: item.skill, yaml }).map(({ detail }) => detail);
  const parsed = parseReflex(yaml);
  const fileName = item.changes[0]?.name;
  if (parsed.ok && parsed.file.name !== fileName) causes.push(`Its name must be its file's: ${fileName}.`);
  const finding =
    (blocks: boolean) =>
    (detail: string): Finding => ({ check: 'reflex', blocks, detail });
  return [...causes.map(finding(true)), ...leftUnbound(desk, item).map(finding(false))];
}

/** Approves the item's reflex into shadow, and says whether it had one. */
export function writeReflex(
  desk: Desk,
  actor: Actor,
  item: Item,
  { origin, reason, detail, alsoCommit }: Write,
): boolean {
  const yaml = reflexText(desk, item);
  if (yaml !== null)
    approveReflex(desk, actor, { skill: item.skill, yaml, origin, reason, detail, alsoCommit });
  return yaml !== null;
}
