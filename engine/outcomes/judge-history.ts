import {
  changesSince,
  episodesForgottenSince,
  episodesOfRevisions,
  latestRevision,
} from '../episodes/episodes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { Ledger } from './ledger.ts';
import { idsAround, previousTurnId } from './neighbours.ts';
import { reweighBatch, takeInVerdicts } from './retuning.ts';
import type { Studied } from './study.ts';

const CHANGED = 'outcomes:episodes';
const FORGOTTEN = 'outcomes:forgotten';
const BATCH = 500;
/** Each commit writes the pages of several indexes anew, and an episode that has been studied costs little else. */
const STUDIED_BATCH = 4000;

const cursor = (desk: Desk, name: string): number => Number(readCursor(desk, name) ?? 0);

function nextBatch(desk: Desk, studied?: Studied) {
  const changes = [];
  let unstudied = 0;
  for (const change of changesSince(desk, cursor(desk, CHANGED), studied ? STUDIED_BATCH : BATCH)) {
    const study = studied?.(change.revision);
    changes.push({ change, study });
    if (!study && ++unstudied === BATCH) return { changes, full: true };
  }
  return { changes, full: changes.length === STUDIED_BATCH };
}

function judgeBatch(desk: Desk, studied?: Studied): boolean {
  const { changes, full } = nextBatch(desk, studied);
  const last = changes.at(-1)?.change;
  if (!last) return false;
  const episodes = episodesOfRevisions(
    desk,
    changes.flatMap(({ change, study }) => (study ? [] : change.revision)),
  );
  const changed = new Map(episodes.map((episode) => [episode.id, episode]));
  Ledger.write(desk, (ledger) => {
    for (const { change, study } of changes) if (study) ledger.enter(change, study, true);
    for (const episode of episodes) {
      ledger.judge(episode, changed);
      const previous = previousTurnId(desk, episode);
      if (previous && !changed.has(previous)) ledger.judgeById(previous, changed);
    }
    writeCursor(desk, CHANGED, String(last.revision));
  });
  return full;
}

/** A forgotten turn's words must also leave the evidence of the turn before it. */
function forgetBatch(desk: Desk): boolean {
  const forgotten = episodesForgottenSince(desk, cursor(desk, FORGOTTEN), BATCH);
  const last = forgotten.at(-1);
  if (!last) return false;
  Ledger.write(desk, (ledger) => {
    for (const { id } of forgotten) ledger.remove(id);
    for (const session of new Set(forgotten.map((each) => each.session_id))) {
      for (const id of idsAround(desk, session)) ledger.judgeById(id);
    }
    writeCursor(desk, FORGOTTEN, String(last.revision));
  });
  return forgotten.length === BATCH;
}

/** Brings outcomes up to date with the episodes and the verdicts. */
export function judgeHistory(desk: Desk, pass: Pass, studied?: Studied): PassResult {
  takeInVerdicts(desk);
  while (forgetBatch(desk) || judgeBatch(desk, studied) || reweighBatch(desk)) {
    if (!pass.shouldYield()) continue;
    pass.progress(cursor(desk, CHANGED), latestRevision(desk));
    return { more: true };
  }
  return {};
}
