import { setImmediate } from 'node:timers/promises';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import { Memo } from '../../shared/memo.ts';
import type { Finding } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { findSubject, listSubjects } from '../versions/subjects.ts';
import { absorbed } from './absorb.ts';
import { namesOf, unchanged } from './changes.ts';
import { likenessTo, distinctWords } from './checks/likeness.ts';
import { close } from './close.ts';
import { addItem, type Change, expected, getItem, type Item } from './items.ts';
import { withInbox } from './lock.ts';
import { stateAfter } from './states.ts';

export const NEAR_DUPLICATE = 0.6;

/** By snapshot, so an entry never goes out of date. */
const knownTerms = new Memo<Set<string>>(2000);

export function termsIn(desk: Desk, snapshot: string): Set<string> {
  return knownTerms.get(snapshot, () => {
    const { name, description, body } = parseSkill(snapshotText(desk, snapshot, SKILL_FILE) ?? '');
    return distinctWords(`${name ?? ''} ${description} ${body}`);
  });
}

type Written = Change & { next: string };

/** The skills whose SKILL.md a proposal writes. */
function writtenSkills(desk: Desk, { changes }: Item): Written[] {
  const text = (snapshot: string | null): string | null => snapshotText(desk, snapshot, SKILL_FILE);
  return changes.filter(
    (change): change is Written =>
      change.kind === 'skill' &&
      change.next !== null &&
      change.next !== change.base &&
      text(change.base) !== text(change.next),
  );
}

let lastIndex = { key: '', likeness: likenessTo([]) };

export async function likenessToInstalled(
  desk: Desk,
  snapshots: string[],
): Promise<ReturnType<typeof likenessTo>> {
  const key = snapshots.join();
  if (lastIndex.key === key) return lastIndex.likeness;
  const texts: Set<string>[] = [];
  for (const snapshot of snapshots) {
    // Reading hundreds of skills for the first time must not hold up the diff that the operator is waiting for.
    if (!knownTerms.has(snapshot)) await setImmediate();
    texts.push(termsIn(desk, snapshot));
  }
  lastIndex = { key, likeness: likenessTo(texts) };
  return lastIndex.likeness;
}

export async function nearDuplicates(desk: Desk, item: Item): Promise<Finding[]> {
  const written = writtenSkills(desk, item);
  if (written.length === 0) return [];
  const skills = listSubjects(desk, 'skill').filter((skill) => skill.present);
  const likeness = await likenessToInstalled(
    desk,
    skills.map((skill) => skill.snapshot ?? ''),
  );
  const gone = new Set(
    item.changes.filter(({ next, disabled }) => next === null || disabled).map((change) => change.subject_id),
  );
  return written.flatMap((change) =>
    likeness(termsIn(desk, change.next))
      .flatMap((score, at) => (score >= NEAR_DUPLICATE ? { ...(skills[at] as Subject), score } : []))
      .filter(({ id, path }) => id !== change.subject_id && path !== change.path && !gone.has(id))
      .sort((a, b) => b.score - a.score)
      .slice(0, 3)
      .map(
        ({ id, name, score }): Finding => ({
          check: 'duplicates',
          blocks: false,
          detail: `${change.name} is ${Math.round(score * 100)}% like ${name}.`,
          // A merge replaces the whole proposal, so only one about a single skill is offered it.
          ...(item.changes.length === 1 && { similar_to: { id, name } }),
        }),
      ),
  );
}

/** Replaces a proposal with one, for the operator to edit, in which an installed skill absorbs its near-duplicate. */
export function mergeInto(desk: Desk, actor: Actor, id: string, skill: string): Item {
  requireOperator(actor, 'merge two skills');
  return withInbox(desk, () => {
    const item = getItem(desk, id);
    stateAfter(item, 'reject');
    const [from, into] = [writtenSkills(desk, item)[0], unchanged(findSubject(desk, `skill:${skill}`))];
    if (!from || item.changes.length > 1 || !into.base || into.path === from.path)
      throw new Refusal('no_merge', `Proposal ${id} cannot be merged into ${into.name}.`);
    const { live: _, moved_from: _from, ...plain } = from;
    const removal = expected(from) === null ? [] : [{ ...plain, base: expected(from), next: null }];
    const changes = [absorbed(desk, into, from), ...removal];
    const summary = `Merge ${from.name} into ${into.name}`;
    const merged = addItem(desk, actor, {
      kind: 'skill',
      subject: namesOf(changes),
      origin: 'operator',
      summary,
      changes,
      evidence: item.evidence,
    });
    // One that is live stays to be kept or reverted until the merge is approved.
    if (item.form !== 'unreviewed')
      close(desk, actor, item, 'reject', `Merged into ${into.name}, as proposal ${merged.id}.`);
    return merged;
  });
}
