import { existsSync } from 'node:fs';
import type { Alert } from '../../../shared/alert.ts';
import type { Candidate } from '../../../shared/candidate.ts';
import type { Incident, Job } from '../../../shared/job.ts';
import type { LibrarySummary } from '../../../shared/library.ts';
import type { Proposal } from '../../../shared/proposal.ts';
import type { Problem } from '../../../shared/reason.ts';
import type { Time } from '../../../shared/time.ts';
import type { Waste } from '../../../shared/waste.ts';
import type { SuggestionPlan } from '../../confidence/suggestions.ts';
import { summariesOf } from '../../confidence/summaries.ts';
import { readCronJobs } from '../../hermes/cron.ts';
import { stateDbPath } from '../../hermes/state-db.ts';
import { currentProblems } from '../../indexing/problems.ts';
import { listIncidents, listJobs } from '../../jobs/listing.ts';
import { libraryOf } from '../../library/library.ts';
import { errorPattern } from '../../outcomes/error-pattern.ts';
import { listCandidates } from '../../reflexes/learn/mining/candidates.ts';
import { waitingItems } from '../../review/items.ts';
import { isLoss } from '../../review/jobs/unreviewed.ts';
import { suggestionPlans } from '../../review/suggestions.ts';
import { listWaste } from '../../spending/waste.ts';
import { openAlerts } from '../../store/alerts.ts';
import type { Desk } from '../../store/desk.ts';
import { shortHash } from '../../text/short-hash.ts';
import { type InstalledSkill, installedSkills } from '../../versions/installed.ts';
import { isQuestion } from '../moved-home.ts';

export interface FailingSkill {
  name: string;
  /** "has failed 5 of its last 6 uses". */
  failing: string;
  /** Among its latest uses. */
  failures: number;
  cause: string;
  /** Equal for failures of one failure mode. */
  mode: string;
  /** Its latest failures, newest first. */
  latest: { episode_id: string; cron_job: string | null }[];
  at: Time | null;
}

/** All that the lines are made from. */
export interface Facts {
  home: string;
  problems: Problem[];
  jobs: (Pick<Job, 'id' | 'name' | 'warning'> & { hermes_says_ok: boolean })[];
  incidents: Incident[];
  /** How many are installed. */
  skills: number;
  failing: FailingSkill[];
  alerts: Alert[];
  suggestions: SuggestionPlan[];
  /** The proposals that ask for the operator's time, candidates aside. */
  changes: Pick<Proposal, 'id' | 'subject' | 'summary' | 'form' | 'created_at'>[];
  /** Those of them that removed several jobs, the last job, or a job's script. */
  losses: Facts['changes'];
  /** Those that wait in the inbox, the one that would save most first. */
  candidates: Pick<Candidate, 'id' | 'name' | 'cron_job' | 'tokens_saved_per_month'>[];
  /** The dearest first. */
  waste: Waste[];
  /** Null until history is read: before that, every skill would seem unused. */
  library: LibrarySummary | null;
}

function failingSkills(desk: Desk, installed: InstalledSkill[]): FailingSkill[] {
  const inUse = new Set(installed.flatMap(({ name, disabled }) => (disabled ? [] : name)));
  const latestFailures = desk.store.sql<FailingSkill['latest'][number]>(
    `SELECT episode_id, (SELECT cron_job FROM episodes WHERE id = episode_id) AS cron_job
     FROM uses WHERE kind = 'skill' AND name = ? AND outcome = 'failure' ORDER BY at DESC LIMIT 2`,
  );
  return [...summariesOf(desk, 'skill')].flatMap(([name, { failing, recent, figures }]) => {
    if (!failing || !inUse.has(name)) return [];
    const cause = figures.known_failure_modes[0]?.summary ?? '';
    return {
      name,
      failing,
      failures: recent.filter((outcome) => outcome === 'failure').length,
      cause,
      mode: shortHash(errorPattern(cause, '')),
      latest: latestFailures.all(name),
      at: figures.last_failure_at,
    };
  });
}

function jobFacts(desk: Desk): Facts['jobs'] {
  const ok = readCronJobs(desk.home.path).jobs.flatMap(({ id, last_status }) =>
    last_status === 'ok' ? id : [],
  );
  return listJobs(desk)
    .filter(({ health }) => health !== 'removed')
    .map(({ id, name, warning }) => ({ id, name, warning, hermes_says_ok: ok.includes(id) }));
}

export const hasHistory = (desk: Desk): boolean => desk.store.sql('SELECT 1 FROM uses').get() !== undefined;

/** Hermes has no database until its first conversation, and then there is nothing that the desk could miss. */
function isNewHome(desk: Desk, { file }: Problem): boolean {
  return file === stateDbPath(desk.home.path) && !existsSync(file) && !hasHistory(desk);
}

export function factsOf(desk: Desk, ownProblems: Problem[], read: boolean): Facts {
  const installed = installedSkills(desk);
  const waiting = new Map(waitingItems(desk).map((item) => [item.id, item]));
  const mined = listCandidates(desk).filter(({ id }) => waiting.get(id)?.edited === false);
  for (const { id } of mined) waiting.delete(id);
  return {
    home: desk.home.path,
    problems: [...ownProblems, ...currentProblems(desk).filter((problem) => !isNewHome(desk, problem))],
    jobs: jobFacts(desk),
    incidents: listIncidents(desk),
    skills: installed.length,
    failing: failingSkills(desk, installed),
    alerts: openAlerts(desk).filter((alert) => !isQuestion(alert)),
    suggestions: suggestionPlans(desk),
    changes: [...waiting.values()],
    losses: [...waiting.values()].filter((item) => isLoss(desk, item)),
    candidates: mined.filter(({ backtest }) => backtest.gate !== 'failed'),
    waste: listWaste(desk),
    library: read ? libraryOf(desk, installed) : null,
  };
}
