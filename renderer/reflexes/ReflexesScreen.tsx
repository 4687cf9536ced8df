import { useMutation, useQuery } from '@tanstack/react-query';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReflexRow } from '../../shared/contract/routing.ts';
import type { DecisionFilter } from '../../shared/decision.ts';
import { links } from '../../shared/links.ts';
import { percent } from '../../shared/words.ts';
import { api } from '../api.ts';
import { NotOfferedList } from '../candidates/NotOfferedList.tsx';
import { StateBadge } from '../decisions/marks.tsx';
import { TryRequest } from '../decisions/TryRequest.tsx';
import { navigate } from '../shell/location.ts';
import { Switch } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import { Empty, Loaded, Page, Section } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { useIsWide } from '../ui/wide.ts';
import { RoutingNotice } from './RoutingNotice.tsx';
import { SavingsPanel } from './Savings.tsx';

function behind(row: ReflexRow, show: DecisionFilter['show'], some: number, text: string): ReactNode {
  return some > 0 ? (
    <Link href={links.decisionsWhere({ show, reflex: row.name })}>{text}</Link>
  ) : (
    <span className="muted">–</span>
  );
}

function columns(linkTo: (row: ReflexRow) => string): Column<ReflexRow>[] {
  const compared = (row: ReflexRow): number => row.agreements + row.disagreements;
  return [
    { title: 'Reflex', sortBy: (row) => row.name, cell: (row) => <Link href={linkTo(row)}>{row.name}</Link> },
    {
      title: 'Job or skill',
      sortBy: (row) => row.job_name ?? row.skill,
      cell: (row) =>
        row.job_name === null ? (
          <Link href={links.skill(row.skill)} className="muted">
            {row.skill}
          </Link>
        ) : (
          <span className="muted">{row.job_name}</span>
        ),
    },
    {
      title: 'State',
      width: 100,
      sortBy: (row) => row.state,
      cell: (row) => <StateBadge state={row.state} title={row.state_reason} />,
    },
    {
      title: 'Confidence',
      width: 92,
      align: 'right',
      sortBy: (row) => row.confidence_score,
      cell: (row) => percent(row.confidence_score),
    },
    {
      title: 'Agreed',
      width: 76,
      align: 'right',
      sortBy: (row) => row.agreements,
      cell: (row) => behind(row, 'compared', compared(row), `${row.agreements} of ${compared(row)}`),
    },
    {
      title: 'No model',
      width: 108,
      align: 'right',
      sortBy: (row) => row.answered_runs,
      cell: (row) => behind(row, 'answered', row.runs, `${count(row.answered_runs)} of ${count(row.runs)}`),
    },
    {
      title: 'Handed over',
      width: 104,
      align: 'right',
      sortBy: (row) => row.handed_over_runs,
      cell: (row) => behind(row, 'handed_over', row.handed_over_runs, count(row.handed_over_runs)),
    },
    {
      title: 'Tokens saved',
      width: 108,
      align: 'right',
      sortBy: (row) => row.tokens_saved,
      cell: (row) => behind(row, 'ran', row.runs, count(row.tokens_saved)),
    },
    {
      title: 'Last run',
      width: 100,
      align: 'right',
      sortBy: (row) => row.last_run_at,
      cell: (row) => <When at={row.last_run_at} />,
    },
  ];
}

/** In a narrow window these would leave no room for the names. */
const LESSER_COLUMNS = ['Handed over', 'Last run'];

function ReflexTable({ rows }: { rows: ReflexRow[] }): ReactNode {
  const wide = useIsWide();
  // Two skills can each have a reflex of one name.
  const linkTo = ({ id, name }: ReflexRow): string =>
    links.reflex(rows.some((other) => other.name === name && other.id !== id) ? id : name);
  return (
    <Table
      label="Reflexes"
      noun="reflex"
      rows={rows}
      columns={columns(linkTo).filter(({ title }) => wide || !LESSER_COLUMNS.includes(title))}
      rowKey={(row) => row.id}
      onRow={(row) => navigate(linkTo(row))}
    />
  );
}

function RoutingSwitch(): ReactNode {
  const switches = useQuery(api.routing.switches.queryOptions()).data;
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  return (
    <label className="row">
      Routing
      <Switch
        label="Routing"
        checked={switches?.routing ?? false}
        disabled={!switches}
        onChange={(on) => setSwitch.mutate({ on })}
      />
    </label>
  );
}

export default function ReflexesScreen(): ReactNode {
  const query = useQuery(api.routing.reflexes.queryOptions());
  return (
    <Page
      title="Reflexes"
      actions={
        <>
          <TryRequest />
          <RoutingSwitch />
        </>
      }
    >
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty
              icon={Zap}
              title="No reflex has been approved yet"
              action={<Link href={links.inboxOf('reflex')}>Review the candidates</Link>}
            >
              Work that repeats and succeeds becomes a candidate in the inbox. Once approved, it shadows the
              model until you make it live.
            </Empty>
          ) : (
            <>
              <RoutingNotice />
              <SavingsPanel listed={rows.reduce((sum, { runs }) => sum + runs, 0)} />
              <ReflexTable rows={rows} />
            </>
          )
        }
      </Loaded>
      <Section title="Not offered" hint="Requests that repeat, and why they have no candidate">
        <NotOfferedList />
      </Section>
    </Page>
  );
}
