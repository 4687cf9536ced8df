import { links } from '../../shared/links.ts';
import { DAY_MS } from '../../shared/time.ts';
import type { Waste } from '../../shared/waste.ts';
import { plural } from '../../shared/words.ts';
import { type CronJob, readCronJobs } from '../hermes/cron.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { waitingItems } from '../review/items.ts';
import type { Desk } from '../store/desk.ts';
import type { WastePattern } from './patterns.ts';
import { wasteSamples } from './samples.ts';
import { slowerSchedule } from './slower.ts';

const WINDOW_DAYS = 30;
/** Less than this part of a job's tokens is not worth an edit. */
const LEAST_SHARE = 0.03;

interface Case {
  desk: Desk;
  job: CronJob;
  pattern: WastePattern;
  /** The runs that were looked at. */
  out_of: number;
}

/** Null where the job as it stands now no longer has the fault. */
type Advice = (Pick<Waste, 'message' | 'remedy' | 'action'> & Partial<Waste>) | null;

const often = ({ pattern, out_of }: Case): string => `${pattern.runs} of its last ${plural(out_of, 'run')}`;

/** The edit leaves the prompt's own text alone, so its secrets stay out of the finding. */
function addingToPrompt(job: CronJob, sentence: string): Pick<Waste, 'action' | 'edit'> | null {
  return job.prompt.includes(sentence)
    ? null
    : { action: 'Add it to the prompt', edit: { add_to_prompt: sentence } };
}

function aboutSilence(found: Case): Advice {
  const { desk, job } = found;
  const message = `The model was called to say nothing in ${often(found)}.`;
  const reflex = listReflexes(desk).find(({ file }) => file.when.scope.cron_job === job.id);
  if (reflex)
    return {
      message,
      remedy: `Once live, its reflex ${reflex.name} answers the usual runs with no model call.`,
      action: 'Open the reflex',
      link: links.reflex(reflex.name),
    };
  const waiting = waitingItems(desk).map(({ id }) => id);
  const offer = listCandidates(desk, waiting).find(
    ({ cron_job, backtest }) => cron_job === job.id && backtest.gate === 'passed' && backtest.answered > 0,
  );
  if (offer)
    return {
      message,
      remedy: 'A reflex that answers its usual runs with no model call waits for your review.',
      action: 'Review the reflex',
      link: links.proposal(offer.id),
    };
  return {
    message,
    remedy: `Move its usual commands into ${job.script ? 'its' : 'a'} script, and have that print nothing when there is no news: Hermes then skips the model.`,
    action: 'Open the job',
  };
}

function aboutDigging(found: Case): Advice {
  const sentence =
    'A command that succeeds and prints nothing has found nothing new. Do not look for the reason.';
  const edit = addingToPrompt(found.job, sentence);
  return (
    edit && {
      ...edit,
      message: `After an empty output, the model went looking for a reason in ${often(found)}.`,
      remedy: `Tell it not to: “${sentence}”`,
    }
  );
}

function aboutSkill(found: Case): Advice {
  const { job, pattern } = found;
  const { skill = '' } = pattern;
  if (pattern.chosen) {
    const sentence = `Do not load the skill ${skill}.`;
    // A prompt that names the skill asks for it, and would be made to contradict itself.
    const edit = job.prompt.includes(skill) ? null : addingToPrompt(job, sentence);
    return (
      edit && {
        ...edit,
        message: `The model loaded the skill ${skill} for steps that did not need it, in ${often(found)}.`,
        remedy: `Unless the skill sets how it reports, tell it: “${sentence}”`,
      }
    );
  }
  const listed = job.skills.filter((name) => name === skill || name.endsWith(`/${skill}`));
  if (listed.length === 0) return null;
  return {
    message: `It loaded the skill ${skill} in ${often(found)}, and never ran a command from it.`,
    remedy: 'Unless the skill sets how it reports, or is kept for rare cases, drop it from the job.',
    action: 'Drop the skill',
    edit: { drop_skills: listed },
  };
}

function aboutSchedule(found: Case): Advice {
  const { job, pattern, out_of } = found;
  const slower =
    job.timing && slowerSchedule(job.timing, out_of / Math.max(1, out_of - pattern.runs), pattern.gap ?? 0);
  if (!slower) return null;
  return {
    message: `It saw just what it had seen before in ${often(found)}.`,
    remedy: `If it only checks for news, and that can wait, run it ${slower.words}.`,
    action: 'Run it less often',
    edit: { schedule: slower.schedule },
  };
}

const ADVICE: Record<Waste['kind'], (found: Case) => Advice> = {
  silent_runs: aboutSilence,
  digging: aboutDigging,
  unused_skill: aboutSkill,
  too_frequent: aboutSchedule,
};

function spentLately(desk: Desk, job: string): { tokens: number; cost_usd: number | null } {
  const since = desk.now().getTime() - WINDOW_DAYS * DAY_MS;
  return (
    desk.store
      .sql<{ tokens: number; cost_usd: number | null }>(
        "SELECT total(tokens) AS tokens, sum(cost_usd) AS cost_usd FROM day_totals WHERE kind = 'cron' AND name = ? AND at >= ?",
      )
      .get(job, since) ?? { tokens: 0, cost_usd: null }
  );
}

/** What the jobs that the model still runs are wasting, the dearest first. */
export function listWaste(desk: Desk): Waste[] {
  const samples = wasteSamples(desk);
  if (samples.length === 0) return [];
  const served = listReflexes(desk).flatMap(({ file, state }) =>
    state === 'live' ? [file.when.scope.cron_job] : [],
  );
  const jobs = readCronJobs(desk.home.path).jobs.filter(
    ({ id, enabled, no_agent }) => enabled && !no_agent && !served.includes(id),
  );
  return samples
    .flatMap(({ job: id, runs, patterns }) => {
      const job = jobs.find((each) => each.id === id);
      const spent = spentLately(desk, id);
      if (!job || spent.tokens === 0) return [];
      return patterns.flatMap((pattern): Waste[] => {
        const { kind, skill, share, episodes } = pattern;
        const advice = share >= LEAST_SHARE && ADVICE[kind]({ desk, job, pattern, out_of: runs });
        if (!advice) return [];
        return [
          {
            id: [kind, id, skill].filter(Boolean).join(':'),
            kind,
            job: id,
            job_name: job.name,
            tokens: Math.round(spent.tokens * share),
            cost_usd: spent.cost_usd === null ? null : spent.cost_usd * share,
            episodes,
            link: links.cronJob(id),
            edit: null,
            ...advice,
          },
        ];
      });
    })
    .sort((a, b) => b.tokens - a.tokens);
}
