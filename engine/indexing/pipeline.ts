import { collectUses } from '../confidence/collect.ts';
import { raiseDriftAlerts, summariseRecords } from '../confidence/summaries.ts';
import { applyRetention } from '../episodes/forget.ts';
import { traceVersions } from '../episodes/provenance.ts';
import { readHistory, sweepHistory } from '../episodes/read-history.ts';
import { indexForSearch } from '../episodes/search.ts';
import { readCronJobs } from '../hermes/cron.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { fileRequests, mine } from '../reflexes/learn/mining/mine.ts';
import { settleReflexes } from '../reflexes/registry/state.ts';
import { takeInCandidates } from '../review/candidates.ts';
import { expireOverdue } from '../review/expiry.ts';
import { withInbox } from '../review/lock.ts';
import { watchForRegressions } from '../review/regressions.ts';
import { takeInStaged } from '../review/staged.ts';
import { checkBases } from '../review/staleness.ts';
import { followOrigins, takeInUnreviewed } from '../review/unreviewed.ts';
import { indexForHints, indexLatestForHints } from '../routing/hints/indexing.ts';
import { followOutcomes, superviseReflexes } from '../routing/stages.ts';
import { backUpInSlices } from '../store/backups.ts';
import { scanHome } from '../versions/scan.ts';
import type { Stage } from './stage.ts';

export const readingStage: Stage = { name: 'Reading history', when: 'every', run: readHistory };
export const judgingStage: Stage = { name: 'Judging outcomes', when: 'every', run: judgeHistory };
export const hintsStage: Stage = { name: 'Catching up on hints', when: 'background', run: indexForHints };

/** What a new turn needs to reach the screen. */
export const JUDGING: Stage[] = [
  { name: 'Reading skills', when: 'files', run: (desk) => ({ problems: scanHome(desk) }) },
  { name: 'Backing up', when: 'background', run: backUpInSlices },
  readingStage,
  { name: 'Forgetting expired history', when: 'settled', run: applyRetention },
  { name: 'Checking old sessions', when: 'background', run: sweepHistory },
  { name: 'Indexing for search', when: 'background', run: indexForSearch },
  { name: 'Tracing changes', when: 'settled', run: traceVersions },
  judgingStage,
];

export const confidenceStages: Stage[] = [
  // Jobs are read where they are needed; this is the one place that reports what is wrong with them.
  {
    name: 'Reading cron jobs',
    when: 'files',
    run: (desk) => ({ problems: readCronJobs(desk.home.path).problems }),
  },
  {
    name: 'Counting uses',
    when: 'every',
    run: (desk, pass) => {
      const more = collectUses(desk, pass);
      return { more: (pass.watched && summariseRecords(desk, pass, 'multiplied')) || more };
    },
  },
  {
    name: 'Scoring skills',
    when: 'settled',
    early: true,
    run: (desk, pass) => {
      const more = summariseRecords(desk, pass, 'changed');
      if (!more) raiseDriftAlerts(desk);
      return { more };
    },
  },
];

export const candidatesStages: Stage[] = [
  { name: 'Filing requests', when: 'every', run: fileRequests },
  { name: 'Finding patterns', when: 'settled', run: mine },
];

export const inboxStages: Stage[] = [
  {
    name: 'Reading staged writes',
    when: 'files',
    run: (desk) =>
      withInbox(desk, () => {
        const problems = takeInStaged(desk);
        checkBases(desk, takeInUnreviewed(desk));
        expireOverdue(desk);
        return { problems };
      }),
  },
  {
    name: 'Offering candidates',
    when: 'settled',
    run: (desk, pass) => withInbox(desk, () => takeInCandidates(desk, pass.onlyHistory ? 'changed' : 'all')),
  },
  {
    name: 'Comparing versions',
    when: 'settled',
    run: (desk, pass) =>
      withInbox(desk, () => {
        followOrigins(desk);
        return { problems: watchForRegressions(desk, pass.onlyHistory) };
      }),
  },
];

export const FOLLOWING: Stage[] = [
  ...candidatesStages,
  { name: 'Checking reflexes', when: 'every', run: settleReflexes },
  ...inboxStages,
  { name: 'Judging runs', when: 'settled', run: followOutcomes },
  { name: 'Indexing for hints', when: 'settled', run: indexLatestForHints },
  { name: 'Watching reflexes', when: 'settled', run: superviseReflexes },
  hintsStage,
];
export const STAGES = [...JUDGING, ...confidenceStages, ...FOLLOWING];
