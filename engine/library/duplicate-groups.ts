import { setImmediate } from 'node:timers/promises';
import type { DuplicateGroup } from '../../shared/library.ts';
import { Memo } from '../../shared/memo.ts';
import { summariesOf } from '../confidence/summaries.ts';
import { distinctWords, likenessTo } from '../review/checks/likeness.ts';
import { likenessToInstalled, NEAR_DUPLICATE, termsIn } from '../review/duplicates.ts';
import type { Desk } from '../store/desk.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { sourceFinder } from '../versions/skill-source.ts';

/** Two skills written apart for one task share few words, but say the same of themselves. Then the mean of both likenesses counts. */
const SAME_PURPOSE = { mean: 0.4, text: 0.15 };
/** Among fewer, common words cannot be told from telling ones, and descriptions are too short to go by. */
const ENOUGH_SKILLS = 10;

/** For each skill, its likeness to those that are near-duplicates of it, by their place in `skills`. */
async function neighbours(desk: Desk, skills: InstalledSkill[]): Promise<Map<number, number>[]> {
  const byText = await likenessToInstalled(
    desk,
    skills.map(({ snapshot }) => snapshot),
  );
  const purposes = skills.map(({ name, description }) => distinctWords(`${name} ${description}`));
  const byPurpose = likenessTo(purposes);
  const found: Map<number, number>[] = [];
  for (const [own, { snapshot }] of skills.entries()) {
    // Every pair is compared, and the screens must not wait for that.
    await setImmediate();
    const purpose = byPurpose(purposes[own] ?? new Set());
    const near = new Map<number, number>();
    for (const [at, text] of byText(termsIn(desk, snapshot)).entries()) {
      const mean = skills.length < ENOUGH_SKILLS ? 0 : (text + (purpose[at] ?? 0)) / 2;
      const isNear = text >= NEAR_DUPLICATE || (mean >= SAME_PURPOSE.mean && text >= SAME_PURPOSE.text);
      if (at !== own && isNear) near.set(at, Math.min(1, Math.max(text, mean)));
    }
    found.push(near);
  }
  return found;
}

/** A screen asks again after every turn of Hermes's, and 500 skills take a second. */
const compared = new Memo<Promise<Map<number, number>[]>>(1);

/** Each member is like its group's first, so a chain of likenesses makes no group. Hermes ships its own alike on purpose. */
export async function duplicateGroups(desk: Desk): Promise<DuplicateGroup[]> {
  const skills = installedSkills(desk).filter(({ disabled }) => !disabled);
  const key = skills.map(({ id, snapshot }) => id + snapshot).join();
  const near = await compared.get(key, () => neighbours(desk, skills));
  const [summaries, sourceOf] = [summariesOf(desk, 'skill'), sourceFinder(desk)];
  const uses = ({ name }: InstalledSkill): number => summaries.get(name)?.figures.use_count ?? 0;
  const left = new Map(
    [...skills.entries()].sort(([, a], [, b]) => uses(b) - uses(a) || a.name.length - b.name.length),
  );
  const groups: DuplicateGroup[] = [];
  for (const at of left.keys()) {
    const members = [[at, 1] as const, ...[...(near[at] ?? [])].sort(([, a], [, b]) => b - a)].flatMap(
      ([place, likeness]) => {
        const skill = left.get(place);
        return skill ? { place, likeness, skill } : [];
      },
    );
    if (members.length < 2 || members.every(({ skill }) => sourceOf(skill) === 'bundled')) continue;
    for (const { place } of members) left.delete(place);
    groups.push(members.map(({ skill: { id, name, path }, likeness }) => ({ id, name, path, likeness })));
  }
  return groups.sort((a, b) => (b[1]?.likeness ?? 0) - (a[1]?.likeness ?? 0));
}
