import type { Actor } from '../../../shared/actor.ts';
import type { Subject } from '../../../shared/version.ts';
import { goneEpisodes } from '../../episodes/quotable.ts';
import { approvedSuites } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { parsedCases, removeCases } from './forgotten.ts';

function goneByFile(desk: Desk, skill: Subject) {
  return approvedSuites(desk, skill).flatMap((file) => {
    const all = parsedCases(file.text);
    const gone = goneEpisodes(
      desk,
      all.flatMap(({ episode }) => episode ?? []),
    );
    const cases = all.filter(({ episode }) => gone.has(episode ?? ''));
    return cases.length > 0 ? { skill, file, cases } : [];
  });
}

/** The names of a skill's cases whose sessions Hermes has deleted or pruned. */
export function goneCases(desk: Desk, skill: Subject): string[] {
  return goneByFile(desk, skill).flatMap(({ cases }) => cases.map(({ name }) => name));
}

/** The smaller suite is the operator's own save, so results of the larger one no longer count. */
export function removeGoneCases(desk: Desk, actor: Actor, skill: Subject): string[] {
  return goneByFile(desk, skill).flatMap((quoting) => {
    removeCases(desk, actor, quoting);
    return quoting.cases.map(({ name }) => name);
  });
}
