import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../shared/home.ts';
import { homeSkillPath } from '../hermes/layout.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { readStateDb } from '../hermes/state-db.ts';
import { Database } from '../sqlite.ts';
import { inodeOf, readHomeRecord } from '../store/home-record.ts';
import { PARTS } from '../store/migrate.ts';
import { blobOf, type ManifestEntry, sha256 } from '../versions/snapshots.ts';

const SESSIONS_COMPARED = 200;

/** One of the desk's folders that may hold this home's history, from before a move. */
export interface FormerHome {
  dir: string;
  /** Where its home was, if that is on record. */
  path: string | null;
  /** False where this home may as well be a copy, or another that is much alike. */
  certain: boolean;
}

/** What cannot be read is no evidence, and must not keep a home from opening. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function rowsOf<Row>(file: string, query: string): Row[] {
  return orElse([], () => {
    const db = new Database(file, { fileMustExist: true });
    try {
      return db.prepare<[], Row>(query).all();
    } finally {
      db.close();
    }
  });
}

/** For each skill that the folder knows and this home has, whether its SKILL.md is the same; null for those that it lacks. */
function compareSkills(dir: string, home: Home): (boolean | null)[] {
  return rowsOf<{ path: string; manifest: string }>(
    join(dir, PARTS.desk.file),
    `SELECT path, manifest FROM subjects JOIN snapshots ON hash = snapshot WHERE kind = 'skill' AND path LIKE '${homeSkillPath('%')}'`,
  ).map(({ path, manifest }) =>
    orElse(null, () => {
      const kept = new Map<string, ManifestEntry>(JSON.parse(manifest)).get(SKILL_FILE);
      return sha256(readFileSync(join(home.path, path, SKILL_FILE))) === blobOf(kept);
    }),
  );
}

/** Session ids are random, so only a move or a copy shares one. Skills tell less: Hermes gives every home the same ones. */
function likeness(dir: string, home: Home): 'same' | 'alike' | null {
  const sessions = rowsOf<{ id: string }>(
    join(dir, PARTS.history.file),
    `SELECT id FROM read_sessions WHERE pruned_at IS NULL ORDER BY last_at DESC LIMIT ${SESSIONS_COMPARED}`,
  );
  if (orElse(false, () => readStateDb(home.path, (state) => sessions.some(({ id }) => state.session(id)))))
    return 'same';
  const skills = compareSkills(dir, home);
  if (!skills.some((same) => same !== null)) return null;
  return sessions.length === 0 && skills.every(Boolean) ? 'same' : 'alike';
}

function asFormerHome(dir: string, home: Home): FormerHome[] {
  const { path = null, inode = '' } = readHomeRecord(dir) ?? {};
  const leadsTo = path !== null && existsSync(path) ? realpathSync(path) : null;
  if (leadsTo === home.path || (inode !== '' && inode === inodeOf(home.path)))
    return [{ dir, path, certain: true }];
  const gone = path !== null && leadsTo === null;
  const like = likeness(dir, home);
  return like === 'same' || (like && gone) ? [{ dir, path, certain: like === 'same' && gone }] : [];
}

/** The likeliest, and of those the last in use. It is certain only if no other is. */
export function formerHome(dataDir: string, home: Home): FormerHome | undefined {
  const homes = join(dataDir, 'homes');
  const sample = orElse('', () => realpathSync(join(dataDir, 'sample', 'home')));
  const usedAt = ({ dir }: FormerHome): number =>
    orElse(0, () => statSync(join(dir, PARTS.desk.file)).mtimeMs);
  const [first, second] = orElse([], () => readdirSync(homes))
    .flatMap((id) => asFormerHome(join(homes, id), home))
    .filter(({ path }) => path !== sample)
    .sort((a, b) => Number(b.certain) - Number(a.certain) || usedAt(b) - usedAt(a));
  return first && { ...first, certain: first.certain && !second?.certain };
}
