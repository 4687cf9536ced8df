import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Outcome, OutcomeKind } from '../../shared/outcome.ts';
import { api, client } from '../api.ts';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { toastVerdict } from './verdict-toast.ts';

const CHOICES = [
  { outcome: 'success', label: 'Success', keys: 's' },
  { outcome: 'failure', label: 'Failure', keys: 'f' },
  { outcome: 'unknown', label: "Can't tell", keys: 'u' },
] as const;

/** The operator's verdict on an episode, one key each. */
export function VerdictControl({
  id,
  current,
  onGiven,
}: {
  id: string;
  current: Outcome;
  onGiven?: () => void;
}): ReactNode {
  const before = current.judged_by === 'operator' ? current.outcome : null;
  const { mutate } = useMutation(
    api.outcomes.verdict.mutationOptions({
      onSuccess: ({ changed }, { outcome }) =>
        toastVerdict(outcome ? `Recorded your verdict: ${outcome}` : 'Withdrew your verdict', changed, () =>
          client.outcomes.verdict({ id, outcome: before }),
        ),
    }),
  );
  const give = (outcome: OutcomeKind): void => {
    if (outcome !== before) mutate({ id, outcome });
    onGiven?.();
  };
  return (
    <div className="row wrap verdict" role="group" aria-label="Your verdict">
      <span className="muted">Your verdict</span>
      {CHOICES.map(({ outcome, label, keys }) => (
        <DecisionButton
          key={outcome}
          label={label}
          keys={keys}
          help={`Verdict: ${label.toLowerCase()}`}
          aria-pressed={before === outcome}
          run={() => give(outcome)}
        />
      ))}
      {before && (
        <DecisionButton variant="quiet" label="Withdraw" run={() => mutate({ id, outcome: null })} />
      )}
    </div>
  );
}
