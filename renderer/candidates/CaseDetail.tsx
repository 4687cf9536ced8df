import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { BacktestCase, CaseVerdict } from '../../shared/candidate.ts';
import { links } from '../../shared/links.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { callLine } from '../../shared/reflex/wording.ts';
import { api } from '../api.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import { Loaded } from '../ui/layout.tsx';

export const VERDICTS: Record<CaseVerdict, { label: string; tone: Tone }> = {
  agreed: { label: 'Agreed', tone: 'good' },
  wrong: { label: 'Wrong', tone: 'bad' },
  learned: { label: 'Learned from', tone: 'accent' },
  handed_over: { label: 'Left to the model', tone: 'neutral' },
  earlier: { label: 'Before the pattern', tone: 'neutral' },
  failed: { label: 'Failed alike', tone: 'warn' },
  declined: { label: 'Did not fire', tone: 'neutral' },
};

export function VerdictBadge({ verdict }: { verdict: CaseVerdict }): ReactNode {
  return <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].label}</Badge>;
}

function Call({ call }: { call: ToolCall | null }): ReactNode {
  if (!call) return <span className="muted">–</span>;
  return <code>{callLine(call)}</code>;
}

const STATUS = { same: 'Same', differs: 'Differs', aside: 'Aside' };

function Steps({ yaml, episodeId, fires }: { yaml: string; episodeId: string; fires: boolean }): ReactNode {
  const query = useQuery(api.candidates.sideBySide.queryOptions({ input: { yaml, episode_id: episodeId } }));
  return (
    <Loaded query={query}>
      {({ pairings, answer, reply }) => (
        <table className="side-by-side">
          <thead>
            <tr>
              <th scope="col">Step</th>
              <th scope="col">The reflex would have</th>
              <th scope="col">The model did</th>
            </tr>
          </thead>
          <tbody>
            {pairings.map(({ reflex, model, status }, i) => (
              <tr key={i} data-status={status}>
                <th scope="row">{fires ? STATUS[status] : i + 1}</th>
                <td>
                  <Call call={reflex} />
                </td>
                <td>
                  <Call call={model} />
                </td>
              </tr>
            ))}
            <tr>
              <th scope="row">Answer</th>
              <td>
                {answer ?? (
                  <span className="muted">
                    {fires ? 'Left to the model' : 'It leaves the request to the model'}
                  </span>
                )}
              </td>
              <td>{reply ?? <span className="muted">No reply</span>}</td>
            </tr>
          </tbody>
        </table>
      )}
    </Loaded>
  );
}

export function CaseDetail({ item, yaml }: { item: BacktestCase; yaml: string }): ReactNode {
  const { request, verdict, detail, slots, episode_id, line } = item;
  return (
    <div className="case-detail" role="region" aria-label="The case" tabIndex={0}>
      <div className="row">
        <strong className="grow case-request">{request}</strong>
        {episode_id && <Link href={links.episode(episode_id)}>Open episode</Link>}
      </div>
      <p>
        <VerdictBadge verdict={verdict} /> {detail}
      </p>
      {line !== null && (
        <p>
          No check accepted <code>{line}</code>
        </p>
      )}
      {Object.keys(slots).length > 0 && (
        <dl className="facts">
          {Object.entries(slots).flatMap(([name, value]) => [
            <dt key={name}>{name}</dt>,
            <dd key={`${name} value`}>{value}</dd>,
          ])}
        </dl>
      )}
      {episode_id && (
        <Steps yaml={item.draft ?? yaml} episodeId={episode_id} fires={verdict !== 'declined'} />
      )}
    </div>
  );
}
