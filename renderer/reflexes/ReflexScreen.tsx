import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReflexDetail } from '../../shared/contract/routing.ts';
import type { DecisionFilter, DecisionRow } from '../../shared/decision.ts';
import { endingText } from '../../shared/explanation.ts';
import { links } from '../../shared/links.ts';
import { percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { AuditLog } from '../audit/AuditLog.tsx';
import { ChecklistPanel } from '../checklist/ChecklistPanel.tsx';
import { RouteBadge, StateBadge } from '../decisions/marks.tsx';
import { EditButton } from '../inbox/EditButton.tsx';
import { DryRunButton } from '../reflex-review/DryRunButton.tsx';
import { ExportButton } from '../reflex-review/ExportButton.tsx';
import { ReflexOutline } from '../reflex-review/outline/ReflexOutline.tsx';
import { navigate } from '../shell/location.ts';
import { Editor } from '../ui/editor/Editor.tsx';
import { count, dateTime, When } from '../ui/format.tsx';
import { Empty, Loaded, Page, Stat } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { useTab } from '../ui/tab.ts';
import { VersionHistory } from '../versions/VersionHistory.tsx';
import { LearnedValues } from './LearnedValues.tsx';
import { savedNote } from './Savings.tsx';
import { Reapproval, StateControl } from './StateControl.tsx';

function Figures({ reflex }: { reflex: ReflexDetail }): ReactNode {
  const { name, confidence_score, confidence_low, confidence_high, backtest, agreements, disagreements } =
    reflex;
  const { runs, answered_runs, handed_over_runs, failed_runs, tokens_saved, calls_saved } = reflex;
  const behind = (show?: DecisionFilter['show']): string => links.decisionsWhere({ show, reflex: name });
  const interval =
    confidence_score === null
      ? 'no evidence yet'
      : `likely ${percent(confidence_low)} to ${percent(confidence_high)}`;
  return (
    <div className="stats">
      <Stat
        label="Served with no model"
        value={count(answered_runs)}
        note={`of ${plural(runs, 'run')}${failed_runs > 0 ? `; ${count(failed_runs)} failed` : ''}`}
        link={behind('answered')}
      />
      <Stat
        label="Handed to the model"
        value={count(handed_over_runs)}
        note="with the steps done"
        link={behind('handed_over')}
      />
      <Stat
        label="Tokens saved"
        value={count(runs === 0 ? 0 : tokens_saved)}
        note={savedNote(calls_saved)}
        link={behind('ran')}
      />
      <Stat label="Confidence" value={percent(confidence_score)} note={interval} link={behind()} />
      <Stat
        label="Back-test"
        value={`${backtest.agreed} of ${backtest.fired}`}
        note="agreed, at approval"
        link={backtest.fired > 0 ? links.episodes({ ids: backtest.episodes }) : undefined}
      />
      <Stat
        label="Shadow runs"
        value={`${agreements} of ${agreements + disagreements}`}
        note="agreed"
        link={behind('compared')}
      />
    </div>
  );
}

function LatestDecisions({ reflex: { name, job_name } }: { reflex: ReflexDetail }): ReactNode {
  const query = useQuery(api.routing.decisions.queryOptions({ input: { reflex: name, limit: 50 } }));
  const linkTo = ({ id }: DecisionRow): string => links.decisionsWhere({ reflex: name }, id);
  const columns: Column<DecisionRow>[] = [
    { title: 'When', width: 130, cell: (row) => <When at={row.at} /> },
    ...(job_name === null
      ? [{ title: 'Request', cell: (row: DecisionRow) => row.request || '(no words)' }]
      : []),
    {
      title: 'Result',
      width: 120,
      cell: (row) => (row.result ? <StateBadge state={row.result} /> : <RouteBadge route={row.route} />),
    },
    { title: 'Why', cell: (row) => <Link href={linkTo(row)}>{endingText(row)}</Link> },
  ];
  return (
    <Loaded query={query}>
      {(rows) =>
        rows.length === 0 ? (
          <Empty title="No request has fitted it yet">
            {job_name === null
              ? 'Ask Hermes in one of the phrasings in its file, and the decision shows here.'
              : `The next run of ${job_name} shows here.`}
          </Empty>
        ) : (
          <Table
            label="Latest decisions"
            noun="decision"
            rows={rows}
            columns={columns}
            rowKey={(row) => row.id}
            onRow={(row) => navigate(linkTo(row))}
          />
        )
      }
    </Loaded>
  );
}

const TABS = [
  { id: 'decisions', label: 'Decisions' },
  { id: 'values', label: 'Learned values' },
  { id: 'outline', label: 'Plain words' },
  { id: 'file', label: 'File' },
  { id: 'history', label: 'History' },
  { id: 'audit', label: 'Audit' },
] as const;

function Record({ reflex }: { reflex: ReflexDetail }): ReactNode {
  const [tab, setTab] = useTab(['decisions', 'values', 'outline', 'file', 'history', 'audit']);
  const tabs = TABS.filter(({ id }) => id !== 'values' || reflex.job_name === null);
  return (
    <Tabs label="Its record" value={tab} options={tabs} onChange={setTab}>
      {tab === 'decisions' && <LatestDecisions reflex={reflex} />}
      {tab === 'values' && <LearnedValues id={reflex.id} />}
      {tab === 'outline' && <ReflexOutline id={reflex.name} yaml={reflex.yaml} />}
      {tab === 'file' && <Editor path={reflex.path} value={reflex.yaml} height={460} />}
      {tab === 'history' && <VersionHistory subject={reflex.id} />}
      {tab === 'audit' && <AuditLog subject={reflex.name} />}
    </Tabs>
  );
}

function Facts({
  reflex: { skill, scope, job_name, version, approved_by, approved_at },
}: {
  reflex: ReflexDetail;
}): ReactNode {
  return (
    <dl className="facts">
      <dt>Skill</dt>
      <dd>
        <Link href={links.skill(skill)}>{skill}</Link>
      </dd>
      <dt>Serves</dt>
      <dd>
        {scope.cron_job ? (
          <Link href={links.cronJob(scope.cron_job)}>the cron job {job_name}</Link>
        ) : (
          scope.person
        )}
        {scope.cwd && <span className="muted">, in {scope.cwd}</span>}
      </dd>
      <dt>Version</dt>
      <dd>
        {version}
        <span className="muted">
          , approved by {approved_by.replace(/^operator:/, '')} on {dateTime(approved_at)}
        </span>
      </dd>
    </dl>
  );
}

/** An approved file never changes in place, so another folder is proposed as its next version. */
function WayToLive({ id }: { id: string }): ReactNode {
  const setFolder = useMutation(
    api.reflexes.setFolder.mutationOptions({
      onSuccess: (proposal) => navigate(links.proposal(proposal.id)),
    }),
  );
  return (
    <ChecklistPanel
      source={{ id }}
      onEdit={(edit) => 'cwd' in edit && setFolder.mutate({ id, cwd: edit.cwd })}
    />
  );
}

export default function ReflexScreen({ name }: { name: string }): ReactNode {
  const query = useQuery(api.routing.reflex.queryOptions({ input: { name } }));
  const found = query.data;
  return (
    <Page
      title={found?.name ?? name}
      parent={{ title: 'Reflexes', link: links.reflexes }}
      detail={found && <StateBadge state={found.state} />}
      actions={
        found && (
          <>
            <DryRunButton source={{ id: found.name }} />
            <ExportButton source={{ id: found.name }} />
            <EditButton subject={found.id} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(reflex) => (
          <>
            {reflex.to_reapprove && <Reapproval reflex={reflex} changed={reflex.to_reapprove} />}
            <Facts reflex={reflex} />
            <Figures reflex={reflex} />
            <StateControl reflex={reflex} />
            <WayToLive id={reflex.id} />
            <Record reflex={reflex} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
