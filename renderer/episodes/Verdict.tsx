import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Outcome, OutcomeKind } from '../../shared/outcome.ts';
import { api, client } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { toast } from '../ui/toast.ts';

const CHOICES = [
  { outcome: 'success', label: 'Success', keys: 's' },
  { outcome: 'failure', label: 'Failure', keys: 'f' },
  { outcome: 'unknown', label: "Can't tell", keys: 'u' },
] as const;

function Choice({
  label,
  keys,
  given,
  onGive,
}: {
  label: string;
  keys: string;
  given: boolean;
  onGive: () => void;
}): ReactNode {
  useShortcut(keys, `Verdict: ${label.toLowerCase()}`, onGive);
  return (
    <Button shortcut={keys} aria-pressed={given} onClick={onGive}>
      {label}
    </Button>
  );
}

/** The operator's verdict on an episode, one key each. */
export function Verdict({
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
      onSuccess: (_now, { outcome }) =>
        toast(outcome ? `Recorded your verdict: ${outcome}` : 'Withdrew your verdict', {
          undo: () => client.outcomes.verdict({ id, outcome: before }),
        }),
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
        <Choice
          key={outcome}
          label={label}
          keys={keys}
          given={before === outcome}
          onGive={() => give(outcome)}
        />
      ))}
      {before && (
        <Button variant="quiet" onClick={() => mutate({ id, outcome: null })}>
          Withdraw
        </Button>
      )}
    </div>
  );
}
