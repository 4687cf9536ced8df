import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { callText } from '../../shared/reflex/wording.ts';
import { api } from '../api.ts';
import { toastVerdict } from '../episodes/verdict-toast.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';

/** One run, whole, so that the operator's verdict rests on having read it. */
export function ConfirmRun({ id: offered, onClose }: { id: string; onClose: () => void }): ReactNode {
  // A newer run may be offered while this one is being read.
  const [id] = useState(offered);
  const query = useQuery(api.outcomes.timeline.queryOptions({ input: { id } }));
  const verdict = useMutation(
    api.outcomes.verdict.mutationOptions({
      onSuccess: ({ changed }) => {
        if (changed.length > 0) toastVerdict('Recorded your verdict', changed);
        onClose();
      },
      onError: () => {},
    }),
  );
  const submit = {
    label: 'It was right',
    disabled: !query.data || verdict.isPending,
    onSubmit: () => verdict.mutate({ id, outcome: 'success' }),
  };
  return (
    <Dialog title="Was this run right?" wide onClose={onClose} submit={submit} error={verdict.error}>
      <Loaded query={query}>
        {({ episode, steps }) => (
          <dl className="facts checklist-run">
            <dt>When</dt>
            <dd>{dateTime(episode.at)}</dd>
            <dt>Request</dt>
            <dd>
              <pre tabIndex={0}>{episode.request}</pre>
            </dd>
            {episode.inputs.length + steps.length > 0 && (
              <>
                <dt>What it saw</dt>
                <dd className="stack">
                  {episode.inputs.map(({ name, output }) => (
                    <pre key={name} tabIndex={0}>
                      <strong>{name}</strong>
                      {`\n${output || '(no output)'}`}
                    </pre>
                  ))}
                  {steps.map((step) => (
                    <pre key={step.call_id} tabIndex={0}>
                      <strong>{callText(step)}</strong>
                      {`\n${step.output || '(no output)'}`}
                    </pre>
                  ))}
                </dd>
              </>
            )}
            <dt>Reply</dt>
            <dd>
              <pre tabIndex={0}>{episode.reply ?? '(none)'}</pre>
            </dd>
          </dl>
        )}
      </Loaded>
      <p className="muted">
        If it was not, <Link href={links.episode(id)}>open the episode</Link> and mark it as a failure.
      </p>
    </Dialog>
  );
}
