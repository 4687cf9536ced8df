import candidatesIndex from './derived/candidates.ts';
import confidenceIndex from './derived/confidence.ts';
import episodesIndex from './derived/episodes.ts';
import healthIndex from './derived/health.ts';
import outcomesIndex from './derived/outcomes.ts';
import routingIndex from './derived/routing.ts';
import runsIndex from './derived/runs.ts';
import spendingIndex from './derived/spending.ts';
import stagesIndex from './derived/stages.ts';
import auditAndSettings from './desk/01-audit-and-settings.ts';
import versions from './desk/02-versions.ts';
import verdicts from './desk/03-verdicts.ts';
import reflexes from './desk/04-reflexes.ts';
import candidates from './desk/05-candidates.ts';
import proposals from './desk/06-proposals.ts';
import routing from './desk/07-routing.ts';
import evaluations from './desk/08-evaluations.ts';
import runOutcomes from './desk/09-run-outcomes.ts';
import branches from './desk/10-branches.ts';
import uncheckedReflexes from './desk/11-unchecked-reflexes.ts';
import filesOfSecrets from './desk/12-files-of-secrets.ts';
import learnedValues from './desk/13-learned-values.ts';
import leftOut from './desk/14-left-out.ts';
import supportLinks from './desk/15-support-links.ts';
import jobEntries from './desk/16-job-entries.ts';
import verdictStatus from './desk/17-verdict-status.ts';
import everySkill from './desk/18-every-skill.ts';
import episodes from './history/01-episodes.ts';
import oldRuns from './history/02-old-runs.ts';
import promptInputs from './history/03-prompt-inputs.ts';
import laterShapes from './history/04-later-shapes.ts';
import newestFirst from './history/05-newest-first.ts';
import cronEntries from './history/06-cron-entries.ts';
import plainRuns from './history/07-plain-runs.ts';

// A released migration is never edited or reordered: append a new one.
export const deskMigrations = [
  auditAndSettings,
  versions,
  verdicts,
  reflexes,
  candidates,
  proposals,
  routing,
  evaluations,
  runOutcomes,
  branches,
  uncheckedReflexes,
  filesOfSecrets,
  learnedValues,
  leftOut,
  supportLinks,
  jobEntries,
  verdictStatus,
  everySkill,
];

export const historyMigrations = [
  episodes,
  oldRuns,
  promptInputs,
  laterShapes,
  newestFirst,
  cronEntries,
  plainRuns,
];

export const derivedSchema = [
  stagesIndex,
  episodesIndex,
  outcomesIndex,
  confidenceIndex,
  healthIndex,
  candidatesIndex,
  routingIndex,
  spendingIndex,
  runsIndex,
].join(';\n');
