import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { BacktestCase, ListedCandidate } from '../../shared/candidate.ts';
import type { BacktestView as Result } from '../../shared/contract/candidates.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Badge, Button, type Tone } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { usePaused } from '../ui/paused.ts';
import { VERDICTS } from './CaseDetail.tsx';
import { type CaseFilter, CasesDialog, countIn } from './CasesDialog.tsx';
import './candidates.css';

const GATES: Record<Result['gate'], { label: string; tone: Tone }> = {
  passed: { label: 'Passed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  untested: { label: 'Untested', tone: 'neutral' },
};

const FIGURES: [CaseFilter, string][] = [
  ['agreed', 'Agreed'],
  ['wrong', 'Wrong'],
  ['handed_over', 'To the model'],
];
const IN_STRIP = 60;

/** The newest cases as a row of marks, so that a run of wrong ones shows at a glance. */
function Strip({ cases }: { cases: BacktestCase[] }): ReactNode {
  const shown = cases.filter(({ verdict }) => verdict !== 'declined');
  if (shown.length === 0) return null;
  return (
    <div className="case-strip" aria-hidden>
      {shown.map(({ episode_id, at, verdict, request, line }) => (
        <span
          key={`${episode_id}${at}`}
          data-verdict={verdict}
          title={`${VERDICTS[verdict].label}: ${line ?? request}`}
        />
      ))}
    </div>
  );
}

function Origin({ candidate }: { candidate: ListedCandidate }): ReactNode {
  const {
    episodes,
    cron_job,
    job_name,
    tokens_saved_per_month: tokens,
    calls_saved_per_month: calls,
  } = candidate;
  const saves = tokens > 0 ? `${count(tokens)} tokens` : plural(Math.round(calls), 'model call');
  return (
    <p className="muted">
      Learned from{' '}
      <Link href={links.episodes(cron_job ? { cron_job } : { ids: episodes.map(({ id }) => id) })}>
        {plural(episodes.length, cron_job ? 'run' : 'episode')}
      </Link>
      {cron_job && (
        <>
          {' '}
          of <Link href={links.cronJob(cron_job)}>{job_name ?? cron_job}</Link>
        </>
      )}
      .{calls >= 0.5 && ` At ${cron_job ? 'its' : 'their'} pace it saves about ${saves} a month.`}
    </p>
  );
}

interface Props {
  proposalId?: string;
  yaml: string;
  /** A job's cases all have one request, so they go by their time. */
  isJob: boolean;
}

function Figures({ result, yaml, proposalId, isJob }: Props & { result: Result }): ReactNode {
  const [open, setOpen] = useState<CaseFilter | null>(null);
  const candidate = useQuery(api.candidates.list.queryOptions()).data?.find(({ id }) => id === proposalId);
  const { cases } = result;
  const taught = result.verdicts.learned ?? 0;
  const all = countIn(result, 'all');
  return (
    <>
      <div className="backtest-figures">
        {FIGURES.map(([filter, label]) => {
          const length = countIn(result, filter);
          return (
            <button
              key={filter}
              type="button"
              data-alarm={filter === 'wrong' && length > 0}
              disabled={length === 0}
              onClick={() => setOpen(filter)}
            >
              <span className="muted small">{label}</span> <strong className="number">{count(length)}</strong>
            </button>
          );
        })}
      </div>
      <Strip cases={cases} />
      <p>
        {result.reason.detail}
        {taught > 0 && ` Not counted: ${plural(taught, 'run')} that it learned from.`}
      </p>
      {candidate && <Origin candidate={candidate} />}
      {all > 0 && (
        <div>
          <Button onClick={() => setOpen('all')}>Compare {plural(all, 'case')}</Button>
        </div>
      )}
      {open && (
        <CasesDialog summary={result} isJob={isJob} yaml={yaml} start={open} onClose={() => setOpen(null)} />
      )}
    </>
  );
}

/** How a reflex's present text would have done on history. It runs again with every edit. */
export function BacktestPanel({ proposalId, yaml: typed, isJob }: Props): ReactNode {
  const yaml = usePaused(typed);
  const query = useQuery(
    api.candidates.backtest.queryOptions({
      input: { yaml, latest: IN_STRIP },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const gate = query.data && GATES[query.data.gate];
  return (
    <section className="section backtest" aria-label="Back-test">
      <div className="row">
        <h2 className="grow">Back-test</h2>
        {gate && <Badge tone={gate.tone}>{gate.label}</Badge>}
      </div>
      <Loaded query={query}>
        {(result) =>
          result ? (
            <Figures result={result} yaml={yaml} proposalId={proposalId} isJob={isJob} />
          ) : (
            <p className="muted">Fix the errors in the file, and the back-test will run again.</p>
          )
        }
      </Loaded>
    </section>
  );
}
