import type { ReactNode } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { ProposalResults } from '../evaluation/ProposalResults.tsx';
import { Badge } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';

/** Where a skill proposal's exact bytes stand with the gate. */
export function EvaluationSection({ review, dirty }: { review: Review; dirty: boolean }): ReactNode {
  const { gate } = review;
  if (gate.status === 'not_needed' && !gate.detail) return null;
  const verdict =
    gate.status === 'passed' ? (
      <Badge tone="good">Passed</Badge>
    ) : (
      gate.status === 'failed' && <Badge tone="bad">Failed</Badge>
    );
  return (
    <Section title="Evaluation" actions={verdict}>
      <p className={gate.status === 'waiver' || gate.status === 'not_needed' ? 'muted' : undefined}>
        {gate.detail}
      </p>
      <ProposalResults review={review} dirty={dirty} />
    </Section>
  );
}
