import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Move, ReflexDetail } from '../../shared/contract/routing.ts';
import { links } from '../../shared/links.ts';
import type { ReflexState } from '../../shared/reflex/file.ts';
import { api, client } from '../api.ts';
import { Gates } from '../decisions/marks.tsx';
import { Button, Segmented } from '../ui/controls.tsx';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Notice, Section } from '../ui/layout.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { toast } from '../ui/toast.ts';

const MEANINGS: Record<ReflexState, string> = {
  disabled: 'It does nothing.',
  shadow: 'It records what it would have done, and runs nothing.',
  supervised: 'It runs, and Hermes asks first each time.',
  live: 'It serves the requests that it fits.',
  suspended: 'It does nothing until you choose a state for it.',
};

const CHOICES: { id: ReflexState; label: string }[] = [
  { id: 'disabled', label: 'Disabled' },
  { id: 'shadow', label: 'Shadow' },
  { id: 'supervised', label: 'Supervised' },
  { id: 'live', label: 'Live' },
];

const withoutCommands = (text: string): string => text.replace(/ \(`reflex-desk.*$/, '.');

/** The reflex's state, the control that moves it, and what stands between it and going live. */
export function Standing({ reflex }: { reflex: ReflexDetail }): ReactNode {
  const { id, name, state, state_reason, live_gates, unacknowledged } = reflex;
  const [waiving, setWaiving] = useState(false);
  const move = useMutation(
    api.routing.move.mutationOptions({
      onSuccess: (moved) => toast(`${moved.name} is ${moved.state}, from the next request.`),
    }),
  );
  const shut = live_gates.filter(({ open }) => !open);
  const choose = (to: ReflexState): void => {
    if (to === state) return;
    if (to === 'live' && shut.length === 1 && shut[0]?.code === 'shadow_agreements') setWaiving(true);
    else move.mutate({ name: id, state: to as Move['state'] });
  };
  return (
    <Section
      title="State"
      hint={MEANINGS[state]}
      actions={<Segmented label="State" value={state} options={CHOICES} onChange={choose} />}
    >
      {state === 'suspended' && <Notice tone="warn">Suspended: {state_reason}</Notice>}
      {state !== 'live' && (
        <div className="card stack">
          <strong>{shut.length === 0 ? 'It is ready to go live' : 'Before it can go live'}</strong>
          <Gates gates={live_gates.map((gate) => ({ ...gate, detail: withoutCommands(gate.detail) }))} />
          {unacknowledged[0] && (
            <Link href={links.decisionsWhere({ show: 'compared', reflex: name }, unacknowledged[0])}>
              See the disagreement
            </Link>
          )}
        </div>
      )}
      {waiving && (
        <ReasonDialog
          title="Go live without three shadow agreements"
          confirm="Make it live"
          onConfirm={(waive_shadow) => client.routing.move({ name: id, state: 'live', waive_shadow })}
          onClose={() => setWaiving(false)}
        >
          <p>
            {name} has the confidence, but has not yet been compared with the model on three new requests.
          </p>
        </ReasonDialog>
      )}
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
  const approve = (): void => reapprove.mutate({ name: reflex.id, hash: changed.hash });
  useShortcut('a', 'Approve the change', approve, { repeats: false });
  const button = (
    <Button variant="primary" shortcut="a" disabled={reapprove.isPending} onClick={approve}>
      Approve again
    </Button>
  );
  return (
    <Section
      title="Changed since it was approved"
      hint={reflex.suspended_from && `Approving puts it back to ${reflex.suspended_from}.`}
      actions={button}
    >
      {changed.changes.map(({ path, before, after }) => (
        <div key={path} className="card stack">
          <span className="mono truncate">{path}</span>
          <Editor path={path} before={before} value={after ?? ''} height={300} />
        </div>
      ))}
    </Section>
  );
}
