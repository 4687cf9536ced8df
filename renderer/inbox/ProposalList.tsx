import { BookOpen, Brain, Clock, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type ListedCandidate, shareWithNoModel } from '../../shared/candidate.ts';
import { links } from '../../shared/links.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { percent } from '../../shared/words.ts';
import { Badge } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import type { Candidates } from './filters.ts';
import { statusOf } from './wording.ts';

const ICONS = { skill: BookOpen, reflex: Zap, memory: Brain, job: Clock };

export function StatusBadge({ proposal }: { proposal: Proposal }): ReactNode {
  const status = statusOf(proposal);
  return status && <Badge tone={status.tone}>{status.label}</Badge>;
}

function Aside({ proposal, candidate }: { proposal: Proposal; candidate?: ListedCandidate }): ReactNode {
  if (statusOf(proposal)) return <StatusBadge proposal={proposal} />;
  if (!candidate?.tokens_saved_per_month)
    return (
      <span className="muted small">
        <When at={proposal.created_at} />
      </span>
    );
  return (
    <span className="muted small number" title="Tokens that it would save in a month">
      {count(candidate.tokens_saved_per_month)} tokens
    </span>
  );
}

function gistOf({ summary, edited }: Proposal, candidate?: ListedCandidate): string {
  const share = candidate && !edited && shareWithNoModel(candidate.backtest);
  return share ? `${percent(share)} with no model · ${candidate.job_name ?? summary}` : summary;
}

interface Props {
  proposals: Proposal[];
  candidates: Candidates;
  current: string | undefined;
  chosen: ReadonlySet<string>;
  onChoose: (id: string) => void;
}

export function ProposalList({ proposals, candidates, current, chosen, onChoose }: Props): ReactNode {
  return (
    <VirtualList
      label="Proposals"
      items={proposals}
      itemKey={({ id }) => id}
      rowHeight={54}
      selected={current}
    >
      {(proposal) => {
        const Icon = ICONS[proposal.kind];
        const candidate = candidates.get(proposal.id);
        return (
          <>
            <label className="inbox-choice" data-choosing={chosen.size > 0 || undefined}>
              <Icon className="muted" aria-hidden />
              <input
                type="checkbox"
                aria-label={`Select ${proposal.kind} ${proposal.subject}`}
                tabIndex={proposal.id === current ? 0 : -1}
                checked={chosen.has(proposal.id)}
                onChange={() => onChoose(proposal.id)}
              />
            </label>
            <Link href={links.proposal(proposal.id)} className="list-row inbox-row">
              <span className="row">
                <strong className="truncate grow">{proposal.subject}</strong>
                <Aside proposal={proposal} candidate={candidate} />
              </span>
              <span className="muted small truncate">{gistOf(proposal, candidate)}</span>
            </Link>
          </>
        );
      }}
    </VirtualList>
  );
}
