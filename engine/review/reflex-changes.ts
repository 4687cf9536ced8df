import { posix } from 'node:path';
import type { Actor } from '../../shared/actor.ts';
import type { Finding } from '../../shared/proposal.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { homeSkillPath } from '../hermes/layout.ts';
import { parseReflex } from '../reflexes/program/file/parse.ts';
import { isApprovedText } from '../reflexes/registry/approvals.ts';
import { type Reflex, reflexesCalled } from '../reflexes/registry/reflexes.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import type { Write } from '../versions/write.ts';
import { fileAt, withText } from './changes.ts';
import type { Change, Item } from './items.ts';
import { approveReflex, checkReflexApproval, type ReflexDraft } from './reflex/approval.ts';
import { leftUnbound, reflexText } from './reflex/bound.ts';
import { homeSkillOf } from './reflex/home-skill.ts';

/** A reflex's text against the file that approval would write, if there is one. The name in the text wins over `fallback`. */
export function reflexChange(desk: Desk, fallback: string, skill: string | null, yaml: string): Change {
  const parsed = parseReflex(yaml);
  const name = parsed.ok ? parsed.file.name : fallback;
  // Where its skill is in doubt, the checks say so.
  const home = attempt(() => homeSkillOf(desk, skill, name));
  const file = fileAt(desk, 'reflex', `${home.ok ? home.path : homeSkillPath(name)}/reflexes/${name}.yaml`);
  return withText(desk, { ...file, name }, yaml);
}

/** Whether a file under a new name would be a twin of the approved reflex, and not another one. */
function isSameReflex({ file }: Reflex, other: ReflexFile): boolean {
  return (
    file.when.scope.person === other.when.scope.person &&
    file.when.scope.cron_job === other.when.scope.cron_job &&
    (other.when.requests.some((request) => file.when.requests.includes(request)) ||
      (file.steps.length > 0 && JSON.stringify(file.steps) === JSON.stringify(other.steps)))
  );
}

/** The change with another text. A new name renames an approved reflex, and makes anything else another reflex, with that one's base. */
export function withReflexText(desk: Desk, change: Change, skill: string | null, yaml: string): Change {
  const parsed = parseReflex(yaml);
  const [approved] = reflexesCalled(desk, change.subject_id ?? '');
  if (!parsed.ok || change.live !== undefined) return withText(desk, change, yaml);
  const { name } = parsed.file;
  return name === posix.parse(change.path).name || (approved && isSameReflex(approved, parsed.file))
    ? withText(desk, { ...change, name }, yaml)
    : { ...reflexChange(desk, name, skill, yaml), mined: change.mined };
}

/** What approving the item would approve, if it holds a reflex. */
export function draftIn(
  desk: Desk,
  item: Item,
): (ReflexDraft & { file?: ReflexFile; approved?: Reflex }) | null {
  const yaml = reflexText(desk, item);
  if (yaml === null) return null;
  const parsed = parseReflex(yaml);
  const file = parsed.ok ? parsed.file : undefined;
  const [approved] = reflexesCalled(desk, item.changes[0]?.subject_id ?? '');
  const renames = file && approved?.file.name !== file.name ? approved : undefined;
  return { skill: item.skill, yaml, file, approved, renames };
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
  const draft = draftIn(desk, item);
  if (!draft) return [];
  const causes = checkReflexApproval(desk, draft).map(({ detail }) => detail);
  const fileName = item.changes[0]?.name;
  if (draft.file && !draft.approved && draft.file.name !== fileName)
    causes.push(`Its name must be its file's: ${fileName}.`);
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
  const draft = draftIn(desk, item);
  if (!draft) return false;
  const { skill, yaml, renames } = draft;
  approveReflex(desk, actor, { skill, yaml, renames, origin, reason, detail, alsoCommit });
  return true;
}
