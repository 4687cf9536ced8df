import { BookOpen, Brain, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { Badge } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import type { Savings } from './filters.ts';
import { statusOf } from './wording.ts';

const ICONS = { skill: BookOpen, reflex: Zap, memory: Brain };

export function StatusBadge({ proposal }: { proposal: Proposal }): ReactNode {
  const status = statusOf(proposal);
  return status && <Badge tone={status.tone}>{status.label}</Badge>;
}

function Aside({ proposal, saved }: { proposal: Proposal; saved: number | undefined }): ReactNode {
  if (statusOf(proposal)) return <StatusBadge proposal={proposal} />;
  if (!saved)
    return (
      <span className="muted small">
        <When at={proposal.created_at} />
      </span>
    );
  return (
    <span className="muted small number" title="Tokens that it would save in a month">
      saves {count(saved)} tokens
    </span>
  );
}

interface Props {
  proposals: Proposal[];
  savings: Savings;
  current: string | undefined;
  chosen: ReadonlySet<string>;
  onChoose: (id: string) => void;
}

export function ProposalList({ proposals, savings, current, chosen, onChoose }: Props): ReactNode {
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
                <Aside proposal={proposal} saved={savings.get(proposal.id)} />
              </span>
              <span className="muted small truncate">{proposal.summary}</span>
            </Link>
          </>
        );
      }}
    </VirtualList>
  );
}
