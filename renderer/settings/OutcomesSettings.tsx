import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { WeightsReport } from '../../shared/contract/outcomes.ts';
import { links } from '../../shared/links.ts';
import { percent } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Loaded, Notice, Section, Stat } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { SecondOpinionSettings } from './SecondOpinionSettings.tsx';

type Signal = WeightsReport['signals'][number];

const SLIGHT = 1;
const signed = (weight: number): string => `${weight < 0 ? '−' : '+'}${Math.abs(weight).toFixed(2)}`;

const COLUMNS: Column<Signal>[] = [
  { title: 'Signal', cell: ({ label }) => label },
  {
    title: 'Default',
    width: 70,
    align: 'right',
    cell: (signal) => <span className="muted">{signed(signal.default_weight)}</span>,
  },
  {
    title: 'Now',
    width: 70,
    align: 'right',
    cell: ({ weight, default_weight }) =>
      weight === default_weight ? signed(weight) : <strong>{signed(weight)}</strong>,
  },
  {
    title: 'Verdicts',
    width: 84,
    align: 'right',
    cell: ({ episodes }) =>
      episodes.length > 0 ? (
        <Link href={links.episodes({ ids: episodes })}>{episodes.length}</Link>
      ) : (
        <span className="muted">0</span>
      ),
  },
];

function Agreement({
  report: { verdicts, agreed_before, agreed_after },
}: {
  report: WeightsReport;
}): ReactNode {
  if (verdicts === 0) {
    return (
      <Notice action={<Link href={links.episodes()}>Open Episodes</Link>}>
        These are the default weights. Your verdicts on episodes will retune them.
      </Notice>
    );
  }
  return (
    <div className="stats">
      <Stat
        label="Agreement before"
        value={percent(agreed_before / verdicts)}
        note={`${agreed_before} of your ${verdicts}, by the default weights`}
      />
      <Stat
        label="Agreement after"
        value={percent(agreed_after / verdicts)}
        note={`${agreed_after} of the same ${verdicts}, by the retuned weights`}
      />
    </div>
  );
}

function Weights(): ReactNode {
  const query = useQuery(api.outcomes.weights.queryOptions());
  return (
    <Loaded query={query}>
      {(report) => (
        <Section title="Signals and their weights">
          <p className="muted">
            Each signal adds its weight to the log-odds that an episode succeeded. Your own verdicts are
            final, whatever the weights say.
          </p>
          <Agreement report={report} />
          <h3>For success</h3>
          <Table
            label="Signals for success"
            rows={report.signals.filter((signal) => signal.default_weight > 0)}
            columns={COLUMNS}
            rowKey={({ code }) => code}
          />
          <h3>Against</h3>
          <Table
            label="Signals against"
            rows={report.signals.filter((signal) => signal.default_weight <= -SLIGHT)}
            columns={COLUMNS}
            rowKey={({ code }) => code}
          />
          <h3>Slight doubts</h3>
          <Table
            label="Slight doubts"
            rows={report.signals.filter(({ default_weight: weight }) => weight < 0 && weight > -SLIGHT)}
            columns={COLUMNS}
            rowKey={({ code }) => code}
          />
        </Section>
      )}
    </Loaded>
  );
}

export function OutcomesSettings(): ReactNode {
  return (
    <>
      <SecondOpinionSettings />
      <Weights />
    </>
  );
}
