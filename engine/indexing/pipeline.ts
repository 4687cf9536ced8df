import { collectUses } from '../confidence/collect.ts';
import { raiseDriftAlerts, summariseRecords } from '../confidence/summaries.ts';
import { applyRetention } from '../episodes/forget.ts';
import { traceVersions } from '../episodes/provenance.ts';
import { readHistory, sweepHistory } from '../episodes/read-history.ts';
import { indexForSearch } from '../episodes/search.ts';
import { keepRunRecords } from '../jobs/records/keep-records.ts';
import { readCronFiles } from '../jobs/records/read-cron.ts';
import { watchJobs } from '../jobs/watch.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { fileRequests, mine } from '../reflexes/learn/mining/mine.ts';
import { settleReflexes } from '../reflexes/registry/state.ts';
import { takeInCandidates } from '../review/candidates.ts';
import { expireOverdue } from '../review/expiry.ts';
import { withInbox } from '../review/lock.ts';
import { watchForRegressions } from '../review/regressions.ts';
import { takeInStaged } from '../review/staged.ts';
import { checkBases } from '../review/staleness.ts';
import { countUnknownShapes } from '../review/unknown-shapes.ts';
import { followOrigins, takeInUnreviewed } from '../review/unreviewed.ts';
import { indexForHints, indexLatestForHints } from '../routing/hints/indexing.ts';
import { raisePluginAlert } from '../routing/plugin/health.ts';
import { followOutcomes, superviseReflexes } from '../routing/stages.ts';
import { findWaste } from '../spending/samples.ts';
import { reportLostTasks } from '../evaluation/lost-tasks.ts';
import { backUpInSlices } from '../store/backups.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { scanHome } from '../versions/scan.ts';
import { purgeSecrets } from './purge.ts';

/** A step of indexing. It runs under the indexing lock, and writes nothing when nothing has changed. */
export interface Stage {
  /** Shown as progress. */
  name: string;
  /**
   * - `every`: in every round.
   * - `files`: in the rounds in which the home's files may have changed.
   * - `settled`: once no earlier stage has more to do.
   * - `background`: after all those, where no report waits for it.
   */
  when: 'every' | 'files' | 'settled' | 'background';
  /** A window is told to show what there is at this point, since what follows may take a while. */
  announce?: true;
  run(desk: Desk, pass: Pass): PassResult | void | Promise<PassResult | void>;
}

/** While much waits to be read, the scheduler gives this stage to a second thread. */
export const READING: Stage = { name: 'Reading history', when: 'every', run: readHistory };

/** Hermes's plugin needs hints even where no window is ever open to do the background work. */
export const HINTS: Stage = { name: 'Catching up on hints', when: 'background', run: indexForHints };

/** All of indexing, in order. A stage may use what those before it wrote. */
export const PIPELINE: Stage[] = [
  { name: 'Purging old secrets', when: 'every', run: purgeSecrets },
  { name: 'Reading skills', when: 'files', run: (desk) => ({ problems: scanHome(desk) }) },
  READING,
  { name: 'Forgetting expired history', when: 'settled', run: applyRetention },
  { name: 'Tracing changes', when: 'settled', run: traceVersions },
  { name: 'Judging outcomes', when: 'every', announce: true, run: judgeHistory },

  { name: 'Reading cron jobs', when: 'settled', run: readCronFiles },
  { name: 'Joining runs', when: 'settled', run: keepRunRecords },
  { name: 'Watching jobs', when: 'settled', run: watchJobs },
  { name: 'Counting uses', when: 'every', run: countUses },
  { name: 'Scoring skills', when: 'settled', announce: true, run: scoreRecords },

  { name: 'Filing requests', when: 'every', run: fileRequests },
  { name: 'Finding patterns', when: 'settled', run: mine },
  { name: 'Checking reflexes', when: 'every', run: settleReflexes },

  { name: 'Reading staged writes', when: 'files', run: readStagedWrites },
  { name: 'Offering candidates', when: 'settled', run: offerCandidates },
  { name: 'Looking for waste', when: 'settled', run: findWaste },
  { name: 'Comparing versions', when: 'settled', run: compareVersions },
  { name: 'Counting unknown shapes', when: 'settled', run: countUnknownShapes },

  { name: 'Judging runs', when: 'settled', run: followOutcomes },
  { name: 'Listening for the plugin', when: 'settled', run: raisePluginAlert },
  { name: 'Indexing for hints', when: 'settled', run: indexLatestForHints },
  { name: 'Watching reflexes', when: 'settled', run: superviseReflexes },
  { name: 'Looking for lost tasks', when: 'settled', run: reportLostTasks },
  { name: 'Trimming logs', when: 'settled', run: trimLogs },

  { name: 'Backing up', when: 'background', run: backUpInSlices },
  { name: 'Checking old sessions', when: 'background', run: sweepHistory },
  { name: 'Indexing for search', when: 'background', run: indexForSearch },
  HINTS,
  { name: 'Trimming logs', when: 'background', run: trimLogs },
];

/** A window gets rough scores while history is still being read. */
function countUses(desk: Desk, pass: Pass): PassResult {
  const { more } = collectUses(desk, pass);
  return { more: (pass.watched && summariseRecords(desk, pass, 'multiplied')) || more };
}

function scoreRecords(desk: Desk, pass: Pass): PassResult {
  const more = summariseRecords(desk, pass, 'changed');
  if (!more) raiseDriftAlerts(desk);
  return { more };
}

function readStagedWrites(desk: Desk): PassResult {
  return withInbox(desk, () => {
    const problems = takeInStaged(desk);
    checkBases(desk, takeInUnreviewed(desk));
    expireOverdue(desk);
    return { problems };
  });
}

function offerCandidates(desk: Desk, pass: Pass): PassResult | void {
  return withInbox(desk, () => takeInCandidates(desk, pass.onlyHistory ? 'changed' : 'all'));
}

function compareVersions(desk: Desk, pass: Pass): PassResult {
  return withInbox(desk, () => {
    followOrigins(desk);
    return { problems: watchForRegressions(desk, pass.onlyHistory) };
  });
}

/** A log lasts for as long as any process, such as the plugin's bridge, has its file open. */
function trimLogs({ store }: Desk): void {
  for (const part of ['history', 'derived'] as const) store.trimLog(part);
}
