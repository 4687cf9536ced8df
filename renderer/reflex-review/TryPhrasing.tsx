import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Outline, ReflexSource } from '../../shared/contract/reflexes.ts';
import { mayRunOn, newValueReason } from '../../shared/reflex/new-values.ts';
import { ASKS_FIRST } from '../../shared/reflex/wording.ts';
import { api } from '../api.ts';
import { Badge } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';
import { DryRunButton } from './DryRunButton.tsx';
import { ExportButton } from './ExportButton.tsx';

interface Props {
  source: ReflexSource;
  outline: Outline;
  folderQuestion: ReactNode;
}

/** Says, as a request is typed, whether the reflex would fire, and with which values. */
export function TryPhrasing({ source, outline, folderQuestion }: Props): ReactNode {
  const [request, setRequest] = useState('');
  const input = { ...source, request };
  const plan = useQuery(
    api.reflexes.dryRun.queryOptions({
      input,
      enabled: request !== '',
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  ).data;
  return (
    <Section title="Try it">
      {outline.cron_job === null && (
        <input
          aria-label="Try a request"
          placeholder={outline.example ?? 'Type a request'}
          value={request}
          onChange={(event) => setRequest(event.target.value)}
        />
      )}
      {request !== '' && plan && (
        <div className="row wrap" role="status">
          {!plan.ok && <span className="warn">{plan.reason?.detail}</span>}
          {plan.ok &&
            (mayRunOn(plan.new_values) ? <Badge tone="good">fires</Badge> : <Badge>new value</Badge>)}
          {Object.entries(plan.slots).map(([name, value]) => (
            <span key={name}>
              <span className="muted">{name}</span> {value}
            </span>
          ))}
          {plan.new_values && <span className="muted">{newValueReason(plan.new_values).detail}</span>}
          {plan.notes
            .filter((note) => note.startsWith(ASKS_FIRST))
            .map((note) => (
              <span key={note} className="warn">
                {note}
              </span>
            ))}
        </div>
      )}
      <div className="row wrap">
        <DryRunButton source={source} request={request || undefined}>
          {folderQuestion}
        </DryRunButton>
        <ExportButton source={source} />
      </div>
    </Section>
  );
}
