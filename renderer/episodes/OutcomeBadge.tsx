import type { ReactNode } from 'react';
import { type Outcome, outcomeWord } from '../../shared/outcome.ts';
import { Badge, type Tone } from '../ui/controls.tsx';

const LOOKS: Record<ReturnType<typeof outcomeWord>, { label: string; tone: Tone; help: string }> = {
  confirmed: { label: 'Confirmed', tone: 'good', help: 'A success with evidence that confirms it' },
  clean: {
    label: 'Unconfirmed',
    tone: 'neutral',
    help: 'A success with no evidence against it, and none that confirms it',
  },
  failure: { label: 'Failure', tone: 'bad', help: 'The request was not met' },
  unknown: { label: 'Unknown', tone: 'warn', help: 'It counts neither way' },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  const { label, tone, help } = LOOKS[outcomeWord(outcome)];
  const by = { signals: '', operator: ' · you', model: ' · model' }[outcome.judged_by];
  return (
    <Badge tone={tone} title={help}>
      {label}
      {by}
    </Badge>
  );
}
