import type { Reason } from '../../../../shared/reason.ts';
import { plural } from '../../../../shared/words.ts';
import type { Desk } from '../../../store/desk.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { namesForJob } from '../compiling/names.ts';
import { type JobDraft, type JobHistory, mineJob } from '../jobs/mine-job.ts';
import { identify, noteGate } from './identity.ts';
import { answersItself, offerOf, type Yield } from './offer.ts';
import { notOffered } from './offering.ts';
import { savingsOfJob } from './savings.ts';
import { bucketName } from './partitions.ts';

function whyNotMine({ runs }: JobHistory): { reason: Reason } | null {
  if (runs.length < FEWEST_EPISODES) {
    const detail = `Fewer than ${FEWEST_EPISODES} runs have finished under the job's present prompt.`;
    return { reason: { code: 'too_few', detail } };
  }
  if (runs.some(({ request_exact }) => request_exact)) return null;
  if (runs.some(({ unknown_shape }) => unknown_shape !== null))
    return {
      reason: {
        code: 'unknown_shape',
        detail: 'Hermes records its runs in a form that the desk does not know.',
      },
    };
  const detail =
    'Its prompt holds a secret, or is too long to keep. Move that part into the environment or a script.';
  return { reason: { code: 'masked', detail } };
}

function summaryOf({ file, episodes }: JobDraft): string {
  if (answersItself(file))
    return `This cron job's routine runs need no model, as ${plural(episodes.length, 'run')} show.`;
  const steps = file.steps.length === 1 ? 'step' : plural(file.steps.length, 'step');
  return `This cron job ran the same ${steps} ${plural(episodes.length, 'time')}; the model goes on from there.`;
}

/** Every frequent job gets a candidate or a reason. */
export function offerForJob(desk: Desk, history: JobHistory): Yield {
  const { job, runs, earlier } = history;
  if (runs.length + earlier.length < FEWEST_EPISODES) return { offers: [], refused: [] };
  const draft = whyNotMine(history) ?? mineJob(history);
  if ('reason' in draft)
    return {
      offers: [],
      refused: [notOffered(runs.length < FEWEST_EPISODES ? [...earlier, ...runs] : runs, draft.reason)],
    };
  const identity = identify(desk, {
    bucket: bucketName({ job: job.id }),
    file: draft.file,
    names: namesForJob(job, draft.skill),
    episodes: draft.episodes.map(({ id }) => id),
  });
  noteGate(desk, identity, draft.backtest);
  const offer = offerOf({
    ...draft,
    id: identity.id,
    file: { ...draft.file, name: identity.name },
    summary: summaryOf(draft),
    savings: savingsOfJob(history, draft),
  });
  return { offers: [offer], refused: [] };
}
