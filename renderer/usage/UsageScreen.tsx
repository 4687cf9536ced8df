import type { ReactNode } from 'react';
import { rangeIn } from '../../shared/date-range.ts';
import { Trends } from '../trends/Trends.tsx';
import { DateRangeChoice } from '../ui/DateRangeChoice.tsx';
import { Page } from '../ui/layout.tsx';
import { useLinkQuery } from '../ui/tab.ts';
import { RankedTotals } from './RankedTotals.tsx';
import { WasteList } from './WasteList.tsx';

export default function UsageScreen(): ReactNode {
  const [params, change] = useLinkQuery();
  const range = rangeIn(params);
  const rangeChoice = (
    <DateRangeChoice value={range} onChange={({ days, since, until }) => change({ days, since, until })} />
  );
  return (
    <Page title="Usage">
      <Trends range={range} rangeChoice={rangeChoice} first={{ by: 'job', measure: 'tokens' }}>
        {(shown) => <RankedTotals {...shown} />}
      </Trends>
      <WasteList />
    </Page>
  );
}
