import { useMutation } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FirstSuite } from '../../shared/contract/evaluation.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { api } from '../api.ts';
import { refreshInbox } from '../inbox/unsaved.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { SuiteEditor } from './SuiteEditor.tsx';

const LABELS = { none: 'Write its suite', unapproved: 'Review its suite', approved: 'Edit its suite' };

interface Props {
  proposal: Proposal;
  suite: FirstSuite;
}

function SuiteDialog({ proposal, suite, onClose }: Props & { onClose: () => void }): ReactNode {
  // As it was when this opened: other bytes that arrive meanwhile make the approval refuse.
  const [{ id, hash: expect }] = useState(proposal);
  const [text, setText] = useState(suite.text);
  const approve = useMutation(
    api.evaluation.approveFirstSuite.mutationOptions({
      onSuccess: () => refreshInbox().then(onClose),
      onError: () => {},
    }),
  );
  const onSubmit = (): void => approve.mutate({ id, expect, text });
  return (
    <Dialog
      wide
      title={`The suite of ${proposal.subject}`}
      error={approve.error}
      submit={{ label: 'Approve suite', disabled: approve.isPending, onSubmit }}
      onClose={onClose}
    >
      <p>
        These cases will judge the new skill. They are written to <span className="mono">{suite.path}</span>{' '}
        only when you approve the skill itself.
      </p>
      <SuiteEditor path={suite.path} value={text} height={360} onChange={setText} />
    </Dialog>
  );
}

/** A new skill is evaluated against a suite that the operator approves first. */
export function FirstSuiteButton({ blocked, ...props }: Props & { blocked: string | false }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        icon={ListChecks}
        disabled={!!blocked}
        title={blocked || undefined}
        onClick={() => setOpen(true)}
      >
        {LABELS[props.suite.state]}
      </Button>
      {open && <SuiteDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
