import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { BacktestCase, CaseVerdict } from '../../shared/candidate.ts';
import type { BacktestView } from '../../shared/contract/candidates.ts';
import { api } from '../api.ts';
import { Segmented } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime, shortDate } from '../ui/format.tsx';
import { Empty, Loading } from '../ui/layout.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { CaseDetail, VerdictBadge } from './CaseDetail.tsx';

const FILTERS = {
  all: {
    label: 'All',
    verdicts: ['agreed', 'wrong', 'learned', 'earlier', 'failed', 'declined', 'handed_over'],
  },
  fired: { label: 'Fired', verdicts: ['agreed', 'wrong'] },
  agreed: { label: 'Agreed', verdicts: ['agreed'] },
  wrong: { label: 'Wrong', verdicts: ['wrong'] },
  handed_over: { label: 'To the model', verdicts: ['handed_over'] },
  uncounted: { label: 'Not counted', verdicts: ['learned', 'earlier', 'failed'] },
  declined: { label: 'Look-alikes', verdicts: ['declined'] },
} satisfies Record<string, { label: string; verdicts: CaseVerdict[] }>;
export type CaseFilter = keyof typeof FILTERS;

export function countIn({ verdicts }: BacktestView, filter: CaseFilter): number {
  return FILTERS[filter].verdicts.reduce((sum, verdict) => sum + (verdicts[verdict] ?? 0), 0);
}

function casesIn(cases: BacktestCase[], filter: CaseFilter): BacktestCase[] {
  const verdicts: CaseVerdict[] = FILTERS[filter].verdicts;
  return cases.filter(({ verdict }) => verdicts.includes(verdict));
}

const keyOf = ({ episode_id, at }: BacktestCase) => `${episode_id} ${at}`;
const MOVES: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

interface Props {
  summary: BacktestView;
  isJob: boolean;
  yaml: string;
  start: CaseFilter;
  onClose: () => void;
}

export function CasesDialog({ summary, isJob, yaml, start, onClose }: Props): ReactNode {
  const query = useQuery(api.candidates.backtest.queryOptions({ input: { yaml }, gcTime: 0 }));
  const cases = query.data?.cases ?? [];
  const [filter, setFilter] = useState(start);
  const [chosen, setChosen] = useState<string>();
  const shown = casesIn(cases, filter).toReversed();
  const current = shown.find((each) => keyOf(each) === chosen) ?? shown[0];
  const options = (Object.keys(FILTERS) as CaseFilter[])
    .map((id) => ({
      id,
      label: FILTERS[id].label,
      count: countIn(summary, id),
    }))
    .filter(({ id, count }) => count > 0 || id === 'wrong' || id === filter);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = current && event.key in MOVES && shown[shown.indexOf(current) + (MOVES[event.key] ?? 0)];
    if (!next) return;
    event.preventDefault();
    setChosen(keyOf(next));
  };
  return (
    <div className="cases" role="presentation" onKeyDown={onKeyDown}>
      <Dialog title="Back-test cases" wide onClose={onClose} error={query.error}>
        <div className="row">
          <Segmented label="Cases" value={filter} options={options} onChange={setFilter} />
        </div>
        {current ? (
          <div className="split cases-split">
            <div>
              <VirtualList
                label="Cases, newest first"
                items={shown}
                itemKey={keyOf}
                rowHeight={52}
                selected={keyOf(current)}
              >
                {(each) => (
                  <button type="button" className="list-row case-row" onClick={() => setChosen(keyOf(each))}>
                    <span className="truncate">
                      {isJob ? (each.line ?? dateTime(each.at)) : each.request}
                    </span>
                    <span className="row">
                      <VerdictBadge verdict={each.verdict} />
                      <span className="muted small">
                        {isJob && each.branch !== null ? `branch ${each.branch + 1}` : shortDate(each.at)}
                      </span>
                    </span>
                  </button>
                )}
              </VirtualList>
            </div>
            <CaseDetail item={current} yaml={yaml} />
          </div>
        ) : query.isPending ? (
          <Loading />
        ) : (
          <Empty title="No such case">Choose All to see every episode that the reflex was tried on.</Empty>
        )}
      </Dialog>
    </div>
  );
}
