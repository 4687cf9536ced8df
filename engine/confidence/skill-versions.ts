import { posix } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { RecordKey } from '../../shared/record.ts';
import { skillTextHash, skillTexts } from '../episodes/skill-texts.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf } from '../versions/history.ts';
import { blobOf, modeOf, readManifest, sha256, snapshotText } from '../versions/snapshots.ts';
import { type Edition, type KeptVersion, type Lineage, lineageOf } from './lineage.ts';
import { editTimes } from './skill-calls.ts';
import { usesSince } from './uses.ts';

const INLINE_SHELL = /!`[^`\n]+`/;

/** Hermes can replace !`command` with its output as it loads a skill, so that no two loads read alike. */
function filledIn(template: string, seen: string): boolean {
  let at = 0;
  return template
    .trim()
    .split(INLINE_SHELL)
    .every((piece) => {
      const found = seen.indexOf(piece, at);
      at = found + piece.length;
      return found >= 0;
    });
}

/** Who may read a file has no bearing on how a skill works; whether it can be run has. */
function workingBytes(desk: Desk, snapshot: string): string {
  const files = [...readManifest(desk, snapshot)].map(([path, entry]) => [
    path,
    blobOf(entry) ?? entry,
    (modeOf(entry) ?? 0) & 0o100,
  ]);
  return sha256(JSON.stringify(files));
}

function keptVersions(desk: Desk, skill: string, subject: string): KeptVersion[] {
  return historyOf(desk, { id: subject }).flatMap(({ version, at, snapshot }) => {
    if (snapshot === null) return [];
    const text = snapshotText(desk, snapshot, SKILL_FILE) ?? '';
    const alike = INLINE_SHELL.test(text)
      ? skillTexts(desk, skill).filter((seen) => filledIn(text, seen.text))
      : [];
    return {
      version,
      at: Date.parse(at),
      snapshot,
      bytes: workingBytes(desk, snapshot),
      text_hashes: [skillTextHash(text), ...alike.map(({ hash }) => hash)],
    };
  });
}

export function loadLineage(desk: Desk, key: RecordKey): Lineage {
  const uses = usesSince(desk, key, Number.MIN_SAFE_INTEGER);
  if (key.kind === 'cron') return lineageOf(uses, []);
  const subject = desk.store
    .sql<{ id: string; path: string }>(
      "SELECT id, path FROM subjects WHERE kind = 'skill' AND name = ? ORDER BY snapshot IS NULL, path",
    )
    .get(key.name);
  const names = [key.name, posix.basename(subject?.path ?? key.name)];
  return lineageOf(uses, subject ? keptVersions(desk, key.name, subject.id) : [], editTimes(desk, names));
}

/** SKILL.md in a version and in the one before it, from a snapshot or else from a transcript. */
export function versionChange(
  desk: Desk,
  skill: string,
  label: string,
): { before: string | null; after: string | null } {
  const { editions } = loadLineage(desk, { kind: 'skill', name: skill });
  const index = editions.findIndex((edition) => edition.label === label);
  if (index < 0) throw new Refusal('no_version', `${skill} has no version "${label}".`);
  const textOf = (edition: Edition | undefined): string | null =>
    edition?.kept
      ? snapshotText(desk, edition.kept.snapshot, SKILL_FILE)
      : (skillTexts(desk, skill).find(({ hash }) => hash === edition?.text_hash)?.text ?? null);
  return { before: textOf(editions[index - 1]), after: textOf(editions[index]) };
}
