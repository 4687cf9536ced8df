import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Waste } from '../../shared/waste.ts';
import { dollars } from '../../shared/words.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import { Section } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';
import './usage.css';

export function WasteRemedy({ waste: { job, action, link, edit } }: { waste: Waste }): ReactNode {
  const propose = useMutation(
    api.jobEdits.propose.mutationOptions({ onSuccess: ({ id }) => navigate(links.proposal(id)) }),
  );
  return (
    <Button
      disabled={propose.isPending}
      onClick={() => (edit ? propose.mutate({ job, edit }) : navigate(link))}
    >
      {action}
    </Button>
  );
}

/** Of one job, or of all. */
export function WasteList({ job }: { job?: string }): ReactNode {
  const { data: all = [] } = useQuery(api.spending.waste.queryOptions());
  const found = all.filter((waste) => job === undefined || waste.job === job);
  if (found.length === 0) return null;
  return (
    <Section title="Waste" hint="Estimates for the last 30 days. A job’s findings overlap.">
      <Rows items={found} itemKey={({ id }) => id} most={4}>
        {(waste) => (
          <>
            <div className="waste-size number">
              <strong>≈{count(waste.tokens)}</strong>
              <span className="small muted">
                tokens{waste.cost_usd ? `, ${dollars(waste.cost_usd)}` : ''}
              </span>
            </div>
            <div className="grow">
              <div>
                {job === undefined && (
                  <Link href={links.cronJob(waste.job)} className="waste-job">
                    {waste.job_name}
                  </Link>
                )}{' '}
                {waste.message}
              </div>
              <div className="small muted">
                {waste.remedy}{' '}
                <Link href={links.episodes({ ids: waste.episodes })} className="evidence-link">
                  Examples
                </Link>
              </div>
            </div>
            {(job === undefined || waste.edit || waste.link !== links.cronJob(job)) && (
              <WasteRemedy waste={waste} />
            )}
          </>
        )}
      </Rows>
    </Section>
  );
}
