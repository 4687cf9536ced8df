import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReflexSource } from '../../shared/contract/reflexes.ts';
import { api } from '../api.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/layout.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { DryRunResult } from './DryRunResult.tsx';

interface Props {
  source: ReflexSource;
  /** By default one from history. */
  request?: string;
  /** Asks for the folder, where the reflex has none that exists. */
  children?: ReactNode;
}

function DryRunDialog({
  source,
  request: given,
  children,
  onClose,
}: Props & { onClose: () => void }): ReactNode {
  const example = useQuery(api.reflexes.outline.queryOptions({ input: source })).data?.example;
  const [typed, setTyped] = useState(given);
  const [network, setNetwork] = useState(false);
  const input = { ...source, request: typed || undefined };
  const plan = useQuery(
    api.reflexes.dryRun.queryOptions({ input, placeholderData: keepPreviousData, gcTime: 0 }),
  );
  const run = useMutation(
    api.reflexes.dryRun.mutationOptions({ onError: () => {}, onSettled: () => setNetwork(false) }),
  );
  const isCurrent = run.variables?.request === input.request && run.variables?.yaml === input.yaml;
  const shown = (isCurrent && run.data) || plan.data;
  const submit = {
    label: run.isPending ? 'Running…' : 'Run in sandbox',
    disabled: run.isPending || !plan.data?.ok,
    onSubmit: () => run.mutate({ ...input, run: true, network }),
  };
  return (
    <Dialog title="Dry-run" wide onClose={onClose} submit={submit} error={run.error ?? plan.error}>
      <Field label="Request">
        <input value={typed ?? example ?? ''} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <label className="row">
        <input type="checkbox" checked={network} onChange={(event) => setNetwork(event.target.checked)} />
        Allow the network for one run
      </label>
      {network && (
        <Notice tone="warn">Whatever the steps send is real: messages go out, and payments are made.</Notice>
      )}
      {children}
      {shown && <DryRunResult run={shown} />}
    </Dialog>
  );
}

export function DryRunButton(props: Props): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcut('d', 'Dry-run the reflex', () => setOpen(true));
  return (
    <>
      <Button icon={Play} shortcut="d" onClick={() => setOpen(true)}>
        Dry-run
      </Button>
      {open && <DryRunDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
