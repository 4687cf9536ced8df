import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type DoctorFinding, HEALTH_LABELS, type PluginStatus } from '../../shared/contract/plugin.ts';
import { api } from '../api.ts';
import { healthTone } from '../reflexes/RoutingNotice.tsx';
import { Badge, Button, SettingRow, type Tone } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { When } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';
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

const TONES: Record<DoctorFinding['status'], Tone> = { ok: 'good', note: 'neutral', problem: 'bad' };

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

function Health({ status }: { status: PluginStatus }): ReactNode {
  const health = useQuery(api.plugin.health.queryOptions()).data;
  if (!health || !status.installed) return null;
  const help = (
    <>
      <Prose text={health.detail} />
      {health.checked_at && (
        <>
          {' '}
          Last checked <When at={health.checked_at} />.
        </>
      )}
    </>
  );
  return (
    <SettingRow title="Whether it works" help={help}>
      <Badge tone={healthTone(health)}>{HEALTH_LABELS[health.state].replace(/^plugin /, '')}</Badge>
    </SettingRow>
  );
}

function standing({ installed, last_request_at }: PluginStatus): ReactNode {
  if (!installed)
    return 'Not installed in this profile. Reflexes shadow and run through it, whether or not this window is open.';
  return last_request_at ? (
    <>
      Installed. Hermes last asked about a request <When at={last_request_at} />.
    </>
  ) : (
    'Installed. Hermes has not contacted the desk yet.'
  );
}

function Doctor(): ReactNode {
  const doctor = useMutation(api.plugin.doctor.mutationOptions());
  return (
    <>
      <SettingRow
        title="Check the chain"
        help="From Hermes, through the plugin and the engine, to a live reflex. Hermes serves a test request in a scratch home, with no model."
      >
        <Button disabled={doctor.isPending} onClick={() => doctor.mutate(undefined)}>
          {doctor.isPending ? 'Checking…' : 'Check'}
        </Button>
      </SettingRow>
      {doctor.data?.findings.map(({ check, status, detail }) => (
        <SettingRow key={detail} title={check} help={<Prose text={detail} />}>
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
          <Health status={status} />
          <Doctor />
          {verb && <PluginDialog verb={verb} status={status} onClose={() => setVerb(null)} />}
        </div>
      )}
    </Loaded>
  );
}
