import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Finding, PluginStatus } from '../../shared/contract/plugin.ts';
import { api } from '../api.ts';
import { Badge, Button, SettingRow, type Tone } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { When } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';

const VERBS = {
  install: {
    label: 'Install',
    done: 'Installed. Restart Hermes, and its gateway, to load it.',
    note: 'No routing changes, and uninstalling undoes all of it.',
  },
  uninstall: {
    label: 'Uninstall',
    done: 'Uninstalled.',
    note: 'Your reflexes and their records stay, but none will run.',
  },
};
type Verb = keyof typeof VERBS;

const TONES: Record<Finding['status'], Tone> = { ok: 'good', note: 'neutral', problem: 'bad' };

/** Says what will change in the home before it does. */
export function PluginDialog({
  verb,
  status,
  onClose,
}: {
  verb: Verb;
  status: PluginStatus;
  onClose: () => void;
}): ReactNode {
  const { label, done, note } = VERBS[verb];
  const onSuccess = (): void => {
    toast(done, { tone: 'good' });
    onClose();
  };
  const change = useMutation(api.plugin[verb].mutationOptions({ onSuccess, onError: () => {} }));
  const submit = {
    label,
    danger: verb === 'uninstall',
    disabled: change.isPending,
    onSubmit: () => change.mutate(undefined),
  };
  return (
    <Dialog title={`${label} the plugin`} onClose={onClose} submit={submit} error={change.error}>
      <p>In this Hermes home, this will:</p>
      <ul className="plain-list mono card">
        {status[`${verb}_changes`].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <p className="muted">{note}</p>
    </Dialog>
  );
}

function standing({ installed, enabled, up_to_date, last_request_at }: PluginStatus): ReactNode {
  if (!installed)
    return 'Not installed in this profile. Reflexes shadow and run through it, whether or not this window is open.';
  if (!enabled) return 'Its files are there, but config.yaml does not enable it.';
  if (!up_to_date) return 'Installed, but edited or from another copy of the desk. Install it again.';
  return last_request_at ? (
    <>
      Installed. Hermes last asked about a request <When at={last_request_at} />.
    </>
  ) : (
    'Installed. Hermes has not been in touch yet: restart it, and its gateway.'
  );
}

function Doctor(): ReactNode {
  const doctor = useMutation(api.plugin.doctor.mutationOptions());
  return (
    <>
      <SettingRow
        title="Check the chain"
        help="From Hermes, through the plugin and the engine, to a live reflex."
      >
        <Button disabled={doctor.isPending} onClick={() => doctor.mutate(undefined)}>
          {doctor.isPending ? 'Checking…' : 'Check'}
        </Button>
      </SettingRow>
      {doctor.data?.findings.map(({ check, status, detail }) => (
        <SettingRow key={detail} title={check} help={detail}>
          <Badge tone={TONES[status]}>{status}</Badge>
        </SettingRow>
      ))}
    </>
  );
}

export function PluginSettings(): ReactNode {
  const query = useQuery(api.plugin.status.queryOptions());
  const [verb, setVerb] = useState<Verb | null>(null);
  return (
    <Loaded query={query}>
      {(status) => (
        <div>
          <SettingRow title="Hermes plugin" help={standing(status)}>
            {status.uninstall_changes.length > 0 && (
              <Button onClick={() => setVerb('uninstall')}>Uninstall…</Button>
            )}
            {status.install_changes.length > 0 && (
              <Button variant="primary" onClick={() => setVerb('install')}>
                Install…
              </Button>
            )}
          </SettingRow>
          <Doctor />
          {verb && <PluginDialog verb={verb} status={status} onClose={() => setVerb(null)} />}
        </div>
      )}
    </Loaded>
  );
}
