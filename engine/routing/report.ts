import type { ReflexDetail, ReflexRow } from '../../shared/contract/routing.ts';
import { jobNames } from '../episodes/job-names.ts';
import { checkBinding } from '../reflexes/registry/binding.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { reapprovalOf } from '../review/reflex/reapproval.ts';
import type { Desk } from '../store/desk.ts';
import { blobText } from '../versions/snapshots.ts';
import { reflexConfidence } from './evidence.ts';
import { RUN_ENDINGS } from './savings.ts';
import { shadowRecord } from './shadow.ts';

type RunFigures = Pick<
  ReflexRow,
  | 'runs'
  | 'answered_runs'
  | 'handed_over_runs'
  | 'failed_runs'
  | 'calls_saved'
  | 'tokens_saved'
  | 'last_run_at'
>;

export function reflexRow(desk: Desk, reflex: Reflex, names = jobNames(desk)): ReflexRow {
  const { id, name, skill, state, state_reason, version } = reflex;
  const job = reflex.file.when.scope.cron_job;
  const confidence = reflexConfidence(desk, reflex);
  const { agreements, disagreements } = shadowRecord(desk, reflex);
  const runs = desk.store
    .sql<RunFigures>(
      `SELECT count(*) AS runs, count(*) FILTER (WHERE outcome = 'failure') AS failed_runs, max(at) AS last_run_at,
         total(saved ->> 'calls') FILTER (WHERE wrong IS NULL) AS calls_saved,
         round(sum(saved ->> 'tokens') FILTER (WHERE wrong IS NULL)) AS tokens_saved, ${RUN_ENDINGS}
       FROM runs WHERE reflex_id = ?`,
    )
    .get(id) as RunFigures;
  return {
    id,
    name,
    skill,
    job_name: job === undefined ? null : (names.get(job) ?? job),
    state,
    state_reason,
    version,
    confidence_score: confidence?.score ?? null,
    confidence_low: confidence?.low ?? null,
    confidence_high: confidence?.high ?? null,
    agreements,
    disagreements,
    ...runs,
  };
}

export function reflexDetail(desk: Desk, reflex: Reflex): ReflexDetail {
  const { id, hash, path, approved_by, approved_at, file, suspended_from } = reflex;
  const cases = desk.store
    .sql<{ episode_id: string; verdict: string }>(
      `SELECT episode_id, verdict FROM approved_backtest_cases
       WHERE reflex_id = ? AND hash = ? AND verdict <> 'learned' ORDER BY at DESC`,
    )
    .all(id, hash);
  const { holds, fileChanged, ...changed } = checkBinding(desk, reflex);
  return {
    ...reflexRow(desk, reflex),
    path,
    approved_by,
    approved_at,
    suspended_from,
    scope: file.when.scope,
    yaml: blobText(desk, hash),
    backtest: {
      fired: cases.length,
      agreed: cases.filter(({ verdict }) => verdict === 'agreed').length,
      episodes: cases.map(({ episode_id }) => episode_id),
    },
    to_reapprove:
      holds || fileChanged
        ? null
        : {
            ...changed,
            ...reapprovalOf(
              desk,
              reflex,
              changed.changes.map((change) => change.path),
            ),
          },
  };
}
