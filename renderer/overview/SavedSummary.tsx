import { useQuery } from '@tanstack/react-query';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { SavingsPanel } from '../reflexes/Savings.tsx';
import { Section } from '../ui/layout.tsx';

export function SavedSummary(): ReactNode {
  const { data: saved } = useQuery(api.routing.savings.queryOptions({ input: {} }));
  if (!saved) return null;
  return (
    <Section
      title="Saved"
      hint={saved.runs > 0 && 'Estimates so far, against what the model used to spend on the same work'}
      actions={<Link href={links.reflexes}>All reflexes</Link>}
    >
      {saved.runs > 0 ? (
        <SavingsPanel />
      ) : (
        <div className="card row muted">
          <Zap aria-hidden />
          No reflex has run yet. Approve one in the inbox, let it shadow the model, then make it live.
        </div>
      )}
    </Section>
  );
}
