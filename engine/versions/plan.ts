import { existsSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import type { ArchiveMove } from './archive.ts';
import { type CapturedSubject, capture, captureAt, listSubject } from './capture.ts';
import { wasSingleFile } from './installed.ts';
import type { Intent } from './intent.ts';
import { withLinkedText } from './linked-text.ts';
import { gapOver, type Listing } from './listing.ts';
import { changedPaths, type Manifest, modeOf, readManifest, sameContent } from './snapshots.ts';
import { changedMeanwhile, type WriteStep } from './steps.ts';
import {
  checkNotHistory,
  checkSkillTree,
  isLink,
  locate,
  type Location,
  noFolderRefusal,
  realPath,
  type Target,
} from './target.ts';

export type FileSetChange = Target & {
  /** The snapshot that must be on disk now; null if nothing may be. */
  base: string | null;
  /** The snapshot to write; null deletes. A deleted skill takes its reflexes and suites along. */
  next: string | null;
  /** A skill that goes is moved, whole, into Hermes's archive. */
  archive?: boolean;
  /** The path that a skill's folder, or a renamed reflex's file, is then moved to. */
  moveTo?: string;
};

export interface Planned extends Location {
  change: FileSetChange;
  /** What is on disk before the write. */
  displaced: CapturedSubject;
  steps: Omit<WriteStep, 'temp'>[];
  /** Its skill's. Steps are taken while the folder is still in the archive. */
  move?: ArchiveMove;
  /** What the archive holds of it. */
  archived?: CapturedSubject;
}

function skillSteps(
  full: string,
  displaced: CapturedSubject,
  next: string | null,
  wanted: Manifest,
): Planned['steps'] {
  if (next !== null) checkSkillTree(wanted);
  // A folder with no SKILL.md is no skill: what lies in it stays, unless the new skill has a file of that name.
  const before = new Map(
    [...displaced.manifest].filter(([path]) => displaced.snapshot !== null || wanted.has(path)),
  );
  const root = realPath(full);
  // Hermes sees a skill from the moment that SKILL.md is there, so it comes last and goes first.
  const turn = (path: string): number =>
    wanted.has(path) ? 2 + Number(path === SKILL_FILE) : Number(path !== SKILL_FILE);
  return changedPaths(before, wanted)
    .sort((a, b) => turn(a) - turn(b))
    .map((path) => ({ root, path, before: before.get(path), after: wanted.get(path) }));
}

function fileSteps(
  desk: Desk,
  place: Location,
  displaced: CapturedSubject,
  wanted: Manifest,
): Planned['steps'] {
  const [[before], [after, extra]] = [[...displaced.manifest.values()], [...wanted.values()]];
  if (extra)
    throw new Refusal('not_one_file', `${place.path} is one file, but the snapshot holds ${wanted.size}.`);
  if (sameContent(before, after) && modeOf(before) === modeOf(after)) return [];
  if (place.within !== undefined) {
    const root = realPath(resolve(desk.home.path, place.within));
    return [{ root, path: place.path.slice(place.within.length + 1), before, after }];
  }
  const file = realPath(resolve(desk.home.path, place.path));
  checkNotHistory(file);
  return [{ root: dirname(file), path: basename(file), before, after }];
}

/** One that is gone comes back in the form that it had. */
function isSingleFileSkill(desk: Desk, { kind, path, subject }: Location, listing: Listing): boolean {
  if (kind !== 'skill' || !subject) return false;
  return existsSync(resolve(desk.home.path, path))
    ? listing.file !== undefined
    : wasSingleFile(desk, subject.id);
}

function refuseGaps(place: Location, listing: Listing, paths: string[]): void {
  for (const path of paths) {
    const cause = gapOver(listing, place.kind === 'skill' ? path : basename(place.path));
    if (cause)
      throw new Refusal(
        'unreadable',
        `${place.path}: ${path} cannot be snapshotted, so it is not replaced: ${cause}.`,
      );
  }
}

function stepsTo(
  desk: Desk,
  place: Location,
  listing: Listing,
  found: CapturedSubject,
  next: string | null,
): Planned['steps'] {
  const wanted = readManifest(desk, next);
  if (isSingleFileSkill(desk, place, listing)) {
    refuseGaps(place, listing, [SKILL_FILE]);
    if ([...wanted.keys()].some((path) => path !== SKILL_FILE)) throw noFolderRefusal(place.path);
    return fileSteps(desk, place, found, wanted);
  }
  const steps =
    place.kind === 'skill'
      ? skillSteps(resolve(desk.home.path, place.path), found, next, wanted)
      : fileSteps(desk, place, found, wanted);
  refuseGaps(
    place,
    listing,
    steps.map((step) => step.path),
  );
  return steps;
}

function withMove(desk: Desk, planned: Omit<Planned, 'steps'>, move: ArchiveMove): Planned {
  if (move.direction === 'in') return { ...planned, move, steps: [] };
  const { kind, path, within, change } = planned;
  const place = {
    kind,
    path: move.folder + path.slice(move.skill.path.length),
    within: within && move.folder,
  };
  const listing = listSubject(desk, kind, place.path);
  const archived = desk.store.transaction('desk', () => capture(desk, kind, listing, change.next));
  return { ...planned, move, archived, steps: stepsTo(desk, place, listing, archived, change.next) };
}

/** The jobs of a write share one file, and so one step, which `jobSteps` makes. */
function planJob(desk: Desk, place: Location, change: FileSetChange): Planned {
  const displaced = captureAt(desk, 'job', place.path, null);
  if (displaced.snapshot !== change.base) throw changedMeanwhile(place.subject?.name ?? place.path);
  return { ...place, change, displaced, steps: [] };
}

/** Snapshots what is there, checks it against the base, and works out the steps. It changes nothing in the home. */
export function plan(desk: Desk, asked: FileSetChange, moves: ArchiveMove[]): Planned {
  const place = locate(desk, asked);
  if (place.kind === 'job') return planJob(desk, place, asked);
  const full = resolve(desk.home.path, place.path);
  const writesSkill = place.kind === 'skill' && asked.next !== null;
  const change = writesSkill ? { ...asked, next: withLinkedText(desk, realPath(full), asked.next) } : asked;
  checkNotHistory(existsSync(full) ? realPath(full) : full);
  const listing = listSubject(desk, place.kind, place.path);
  const displaced = desk.store.transaction('desk', () =>
    capture(desk, place.kind, listing, place.subject?.snapshot ?? null),
  );
  if (displaced.snapshot !== change.base) throw changedMeanwhile(full);
  const planned = { ...place, change, displaced };
  const move = moves.find(({ skill }) => skill.path === (place.within ?? place.path));
  if (move) return withMove(desk, planned, move);
  // Deleting a linked skill or file removes the link, and leaves what it leads to alone.
  if (change.next === null && place.within === undefined && isLink(full))
    return {
      ...planned,
      steps: [{ root: realPath(dirname(full)), path: basename(full), before: { link: readlinkSync(full) } }],
    };
  return { ...planned, steps: stepsTo(desk, place, listing, displaced, change.next) };
}

function missingFolders(path: string): string[] {
  return existsSync(path) || dirname(path) === path ? [] : [path, ...missingFolders(dirname(path))];
}

function moveOf(desk: Desk, { kind, path, change, move }: Planned): Intent['moves'] {
  if (move && kind === 'skill') {
    const [own, archive] = [resolve(desk.home.path, path), resolve(desk.home.path, move.folder)];
    return [move.direction === 'in' ? { from: own, to: archive } : { from: archive, to: own }];
  }
  if (change.moveTo === undefined) return [];
  const to = resolve(desk.home.path, locate(desk, { kind, path: change.moveTo }).path);
  if (existsSync(to) || isLink(to))
    throw new Refusal('stale', `${path} cannot be moved: something else is at ${change.moveTo}.`);
  return [{ from: resolve(desk.home.path, path), to }];
}

export function intentOf(
  desk: Desk,
  about: Pick<Intent, 'id' | 'action' | 'subject'>,
  plans: Planned[],
  last: Planned['steps'],
): Intent {
  const steps = [...plans.flatMap((planned) => planned.steps), ...last].map((step, index) => ({
    ...step,
    temp: join(step.root, `.reflex-desk-${about.id}-${index}.tmp`),
  }));
  const moves = plans.flatMap((planned) => moveOf(desk, planned));
  const folders = [...steps.map((step) => step.root), ...moves.map((move) => dirname(move.to))];
  const created = [...new Set(folders.flatMap(missingFolders))].sort((a, b) => b.length - a.length);
  return { ...about, steps, moves, created, ...(plans.some(({ kind }) => kind === 'job') && { jobs: true }) };
}
