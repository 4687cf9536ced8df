import { resolve } from 'node:path';
import type { Problem } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { readConfig } from '../hermes/config.ts';
import { isHomeSkill } from '../hermes/layout.ts';
import { isSingleFile, MEMORY_FILES, type SkillScan, scanSkills } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { type CapturedSubject, capture, listSkill, listSubject } from './capture.ts';
import { captureJob, isReachable, jobEntriesByPath, scriptsOf, stampOfJob } from './jobs.ts';
import { gapOver, type Listing, ownKind, stampOf } from './listing.ts';
import { listSubjects } from './subjects.ts';

/** Something on disk whose files are not as they were last seen. */
export interface ChangedSubject extends CapturedSubject {
  kind: Subject['kind'];
  path: string;
  /** For a reflex or a suite, its skill's path. */
  within?: string;
  known?: Subject;
}

export interface Survey {
  sightings: ChangedSubject[];
  /** Subjects that are certainly no longer where they were. */
  gone: Subject[];
  problems: Problem[];
}

/** Few enough that a switch never waits long for the database, and enough that 500 skills are not 500 syncs. */
const CAPTURES_PER_TRANSACTION = 25;

type Listed = Pick<ChangedSubject, 'kind' | 'path' | 'within'> & { listing: Listing };

function* listHome(desk: Desk, { folders, files, entries }: SkillScan, scripts: string[]): Generator<Listed> {
  for (const folder of folders) {
    const { own, others } = listSkill(resolve(desk.home.path, folder), entries.get(folder));
    yield { kind: 'skill', path: folder, listing: own };
    for (const file of others) {
      const [kind, path] = [ownKind(file) ?? 'suite', `${folder}/${file}`];
      yield { kind, path, within: folder, listing: listSubject(desk, kind, path) };
    }
  }
  for (const path of new Set(files)) yield { kind: 'skill', path, listing: listSubject(desk, 'skill', path) };
  for (const path of MEMORY_FILES) yield { kind: 'memory', path, listing: listSubject(desk, 'memory', path) };
  for (const path of new Set(scripts))
    yield { kind: 'script', path, listing: listSubject(desk, 'script', path) };
}

/** Compares the home with what the desk knows, reading only the files whose `stat` has changed. */
export function survey(desk: Desk): Survey {
  const scan = scanSkills(desk.home.path);
  const { unknown, problems } = scan;
  const unseen = new Map(
    listSubjects(desk).flatMap((subject) => (subject.present ? [[subject.path, subject]] : [])),
  );
  // One that has lost its frontmatter is still there.
  for (const { kind, path } of unseen.values())
    if (kind === 'skill' && isSingleFile(resolve(desk.home.path, path))) scan.files.push(path);
  const lastRead = new Map(
    desk.store
      .sql<[id: string, stamp: string, problems: string]>(
        'SELECT id, stamp, problems FROM subjects WHERE snapshot IS NOT NULL',
      )
      .raw()
      .all()
      .map(([id, stamp, problems]) => [id, { stamp, problems }]),
  );
  const changed: (Listed & { known?: Subject })[] = [];
  const jobs = jobEntriesByPath(desk);
  // The scripts folder also holds the files that runs write, so only a script that some job has named is looked at.
  const scripts = [
    ...[...(jobs?.values() ?? [])].flatMap((entry) => scriptsOf(desk, entry)),
    ...listSubjects(desk, 'script').map(({ path }) => path),
  ];
  for (const listed of listHome(desk, scan, scripts)) {
    const { path, listing } = listed;
    if (listing.files.size + listing.gaps.size === 0) continue;
    const known = unseen.get(path);
    unseen.delete(path);
    if (listing.gaps.size > 0)
      for (const other of unseen.values())
        if (known && other.parent === known.id && gapOver(listing, other.path.slice(path.length + 1)))
          unknown.push(other.path);
    const last = known && lastRead.get(known.id);
    if (last?.stamp === stampOf(listing)) problems.push(...(JSON.parse(last.problems) as Problem[]));
    else changed.push({ ...listed, known });
  }
  const sightings: ChangedSubject[] = [];
  while (changed.length > 0) {
    desk.store.transaction('desk', () => {
      for (const { listing, ...place } of changed.splice(0, CAPTURES_PER_TRANSACTION))
        sightings.push({ ...place, ...capture(desk, place.kind, listing, place.known?.snapshot ?? null) });
    });
  }
  for (const [path, entry] of jobs ?? []) {
    const known = unseen.get(path);
    unseen.delete(path);
    if (!known || lastRead.get(known.id)?.stamp !== stampOfJob(entry))
      sightings.push({ kind: 'job', path, known, ...captureJob(desk, entry) });
  }
  const configKnown = readConfig(desk.home.path).problem === null;
  const certain = ({ path, kind }: Subject): boolean => {
    if (kind === 'job') return jobs !== null;
    if (kind === 'script') return isReachable(desk, path);
    if (unknown.some((folder) => `${path}/`.startsWith(`${folder}/`))) return false;
    // Without config.yaml there is no telling whether an external folder is still listed in it.
    return configKnown || kind === 'memory' || isHomeSkill(path);
  };
  return {
    sightings: sightings.filter((sighting) => sighting.snapshot !== null),
    gone: [...unseen.values()].filter(certain),
    problems: [...problems, ...sightings.flatMap((sighting) => sighting.problems)],
  };
}
