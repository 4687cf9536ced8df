import { type NotOffered, shareWithNoModel } from '../../shared/candidate.ts';
import type { JobReflex } from '../../shared/contract/job-page.ts';
import type { Job } from '../../shared/job.ts';
import { FEWEST_EPISODES } from '../reflexes/learn/compiling/example.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import { bucketName } from '../reflexes/learn/mining/partitions.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { findItem } from '../review/items.ts';
import type { Desk } from '../store/desk.ts';

function whyNone(desk: Desk, { id, health, script_only }: Job): string {
  if (health === 'removed') return 'The job has been removed.';
  if (script_only) return 'It runs a script and calls no model, so a reflex would save nothing.';
  const stored = desk.store
    .sql<string>('SELECT not_offered FROM partitions WHERE bucket = ?')
    .pluck()
    .get(bucketName({ job: id }));
  const [refused] = JSON.parse(stored ?? '[]') as NotOffered[];
  return (
    refused?.reason.detail ??
    `A reflex is learned from at least ${FEWEST_EPISODES} runs that the model answered.`
  );
}

/** The reflex that serves a job, else the one that is offered for it, else why there is none. */
export function reflexOfJob(desk: Desk, job: Job): JobReflex {
  const approved = listReflexes(desk).filter(({ file }) => file.when.scope.cron_job === job.id);
  const reflex = approved.find(({ state }) => state !== 'disabled') ?? approved[0];
  if (reflex)
    return { status: 'approved', name: reflex.name, state: reflex.state, detail: reflex.state_reason };
  const candidate = listCandidates(desk).find(({ cron_job }) => cron_job === job.id);
  if (!candidate) return { status: 'none', detail: whyNone(desk, job) };
  const item = findItem(desk, candidate.id);
  if (item?.state === 'rejected')
    return {
      status: 'none',
      detail: `One was offered, and rejected${item.reason ? `: ${item.reason}` : '.'}`,
    };
  if (!item) return { status: 'none', detail: 'One has been drafted, and is not in the inbox yet.' };
  return {
    status: 'offered',
    proposal_id: item.id,
    detail: candidate.summary,
    share_with_no_model: shareWithNoModel(candidate.backtest),
    tokens_saved_per_month: candidate.tokens_saved_per_month,
  };
}
