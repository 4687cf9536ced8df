import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { StateChange, ReflexDetail } from '../../shared/contract/routing.ts';
import type { ReflexState } from '../../shared/reflex/file.ts';
import { afterReapproval } from '../../shared/reflex/wording.ts';
import { api } from '../api.ts';
import { WaiveShadow } from '../checklist/WaiveShadow.tsx';
import { Button, Segmented } from '../ui/controls.tsx';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Notice, Section } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';

const MEANINGS: Record<ReflexState, string> = {
  disabled: 'It does nothing.',
  shadow: 'It records what it would have done, and runs nothing.',
  supervised: 'It runs, and Hermes asks first each time.',
  live: 'While routing works, it serves the requests that it fits.',
  suspended: 'It does nothing until you choose a state for it.',
};

const CHOICES: { id: ReflexState; label: string }[] = [
  { id: 'disabled', label: 'Disabled' },
  { id: 'shadow', label: 'Shadow' },
  { id: 'supervised', label: 'Supervised' },
  { id: 'live', label: 'Live' },
];

/** The reflex's state, and the control that moves it. */
export function StateControl({ reflex: { id, name, state } }: { reflex: ReflexDetail }): ReactNode {
  const [waiving, setWaiving] = useState(false);
  const checklist = useQuery(api.routing.checklist.queryOptions({ input: { id } })).data;
  const move = useMutation(
    api.routing.move.mutationOptions({
      onSuccess: (moved) => toast(`${moved.name} is ${moved.state}, from the next request.`),
    }),
  );
  const choose = (to: ReflexState): void => {
    if (to === state) return;
    if (to === 'live' && checklist?.lines.some(({ remedy }) => remedy?.do === 'waive')) setWaiving(true);
    else move.mutate({ name: id, state: to as StateChange['state'] });
  };
  return (
    <Section
      title="State"
      hint={MEANINGS[state]}
      actions={<Segmented label="State" value={state} options={CHOICES} onChange={choose} />}
    >
      {waiving && <WaiveShadow id={id} name={name} onClose={() => setWaiving(false)} />}
    </Section>
  );
}

/** What changed in its skill or scripts, and the one key that approves it again. */
export function Reapproval({
  reflex,
  changed,
}: {
  reflex: ReflexDetail;
  changed: NonNullable<ReflexDetail['to_reapprove']>;
}): ReactNode {
  const reapprove = useMutation(
    api.routing.reapprove.mutationOptions({
      onSuccess: ({ name, state }) => toast(`${name} is approved again, and ${state}.`),
    }),
  );
  // The page follows the disk, so a file could change unseen between being read and being approved.
  const [read, setRead] = useState(changed.hash);
  const unread = read === changed.hash ? undefined : 'It changed again while this was open.';
  const button = (
    <DecisionButton
      variant="primary"
      keys="a"
      label="Approve again"
      help="Approve the change"
      blocked={unread}
      busy={reapprove.isPending}
      run={() => reapprove.mutate({ name: reflex.id, hash: read })}
    />
  );
  return (
    <Section title="Changed since it was approved" hint={afterReapproval(changed.state)} actions={button}>
      {unread && (
        <Notice tone="warn" action={<Button onClick={() => setRead(changed.hash)}>I have read it</Button>}>
          {unread}
        </Notice>
      )}
      {changed.causes.length > 1 && (
        <Notice tone="warn">
          {changed.causes.map((cause) => (
            <div key={cause}>{cause}</div>
          ))}
        </Notice>
      )}
      {changed.changes.map(({ path, before, after }) => (
        <div key={path} className="card stack">
          <span className="mono truncate">{path}</span>
          <Editor path={path} before={before} value={after ?? ''} height={300} />
        </div>
      ))}
    </Section>
  );
}
