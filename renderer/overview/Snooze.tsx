import { useMutation } from '@tanstack/react-query';
import { AlarmClock } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { OverviewLine } from '../../shared/overview.ts';
import { api, client } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { toast } from '../ui/toast.ts';

const SPANS = [
  { days: 1, words: 'a day' },
  { days: 7, words: 'a week' },
  { days: 30, words: 'a month' },
];

export function DismissButton({ alerts, quiet }: { alerts: string[]; quiet?: boolean }): ReactNode {
  const { mutate } = useMutation(api.app.dismissAlert.mutationOptions());
  return (
    <Button variant={quiet ? 'quiet' : 'default'} onClick={() => alerts.forEach((id) => mutate({ id }))}>
      Dismiss
    </Button>
  );
}

export function Snooze({ line: { id, title, alerts, action } }: { line: OverviewLine }): ReactNode {
  const menu = useId();
  const { mutate } = useMutation({
    mutationFn: ({ days }: (typeof SPANS)[number]) => client.overview.snooze({ id, days }),
    onSuccess: (_, { words }) =>
      toast(`Snoozed for ${words}, or until it gets worse.`, {
        undo: () => client.overview.unsnooze({ id }),
      }),
  });
  return (
    <>
      <Button
        variant="quiet"
        icon={AlarmClock}
        title="Snooze"
        aria-label={`Snooze: ${title}`}
        popoverTarget={menu}
      />
      <div id={menu} popover="auto" className="snooze-menu">
        {SPANS.map((span) => (
          <Button key={span.days} variant="quiet" onClick={() => mutate(span)}>
            Snooze for {span.words}
          </Button>
        ))}
        {alerts.length > 0 && action.does !== 'dismiss' && <DismissButton alerts={alerts} quiet />}
      </div>
    </>
  );
}

export function Unsnooze({ id }: { id: string }): ReactNode {
  const { mutate, isPending } = useMutation(api.overview.unsnooze.mutationOptions());
  return (
    <Button disabled={isPending} onClick={() => mutate({ id })}>
      Bring back
    </Button>
  );
}
