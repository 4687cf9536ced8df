import { posix } from 'node:path';

/** What a skill can be recognised by once it is no longer where it was. */
export interface Traits {
  path: string;
  name: string;
  snapshot: string | null;
  inode: string;
  /** SKILL.md below its frontmatter. It is asked for only when nothing else tells. */
  body: () => string;
}

/** Shorter bodies are boilerplate that unrelated skills share. */
const TELLING_BODY = 80;

const CLUES: ((skill: Traits) => string | null)[] = [
  (skill) => skill.inode,
  (skill) => skill.snapshot,
  (skill) => `${skill.name}\n${posix.basename(skill.path)}`,
  (skill) => skill.name,
  (skill) => posix.basename(skill.path),
  (skill) => (skill.body().length >= TELLING_BODY ? skill.body() : null),
];

function uniqueBy<T extends Traits>(
  skills: Set<T>,
  clue: (skill: Traits) => string | null,
): Map<string, T | null> {
  const found = new Map<string, T | null>();
  for (const skill of skills) {
    const seen = clue(skill);
    // No move turns a single file into a folder.
    const key = `${skill.path.endsWith('.md')} ${seen}`;
    if (seen) found.set(key, found.has(key) ? null : skill);
  }
  return found;
}

/** Pairs skills that appeared with skills that went, by the surest clue that fits exactly one on each side. */
export function pairUp<New extends Traits, Old extends Traits>(appeared: New[], gone: Old[]): Map<New, Old> {
  const pairs = new Map<New, Old>();
  const [news, olds] = [new Set(appeared), new Set(gone)];
  for (const clue of CLUES) {
    if (news.size === 0 || olds.size === 0) break;
    const before = uniqueBy(olds, clue);
    for (const [key, skill] of uniqueBy(news, clue)) {
      const old = before.get(key);
      if (!skill || !old) continue;
      pairs.set(skill, old);
      news.delete(skill);
      olds.delete(old);
    }
  }
  return pairs;
}
