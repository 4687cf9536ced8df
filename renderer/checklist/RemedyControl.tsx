import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useContext, useState } from 'react';
import { Link } from 'wouter';
import type { Checklist, ChecklistLine, Remedy } from '../../shared/checklist.ts';
import type { FileEdit } from '../../shared/contract/reflexes.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { PluginDialog } from '../settings/PluginSettings.tsx';
import { Button } from '../ui/controls.tsx';
import { ApprovalButton } from './approval-button.ts';
import { ConfirmRun } from './ConfirmRun.tsx';
import { FolderChoice } from './FolderChoice.tsx';
import { WaiveShadow } from './WaiveShadow.tsx';

type Edit = (edit: FileEdit) => void;

function Opens({
  label,
  children,
}: {
  label: string;
  children: (close: () => void) => ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{label}</Button>
      {open && children(() => setOpen(false))}
    </>
  );
}

function InstallPlugin(): ReactNode {
  const status = useQuery(api.plugin.status.queryOptions()).data;
  return (
    <Opens label="Install…">
      {(close) => status && <PluginDialog verb="install" status={status} onClose={close} />}
    </Opens>
  );
}

function TurnOn({ skill }: { skill?: string }): ReactNode {
  const setSwitch = useMutation(api.routing.setSwitch.mutationOptions());
  return (
    <Button disabled={setSwitch.isPending} onClick={() => setSwitch.mutate({ on: true, skill })}>
      Turn it on
    </Button>
  );
}

function Move({ id, state }: { id: string; state: 'shadow' | 'live' }): ReactNode {
  const move = useMutation(api.routing.move.mutationOptions());
  return (
    <Button
      variant={state === 'live' ? 'primary' : 'default'}
      disabled={move.isPending}
      onClick={() => move.mutate({ name: id, state })}
    >
      {state === 'live' ? 'Make it live' : 'Put it in shadow'}
    </Button>
  );
}

function Folder({
  suggestions,
  asked,
  onEdit,
}: {
  suggestions: string[];
  asked: boolean;
  onEdit: Edit;
}): ReactNode {
  const [changing, setChanging] = useState(false);
  if (!asked && !changing)
    return (
      <Button variant="quiet" aria-label="Change the folder" onClick={() => setChanging(true)}>
        Change
      </Button>
    );
  return (
    <div className="checklist-form">
      <FolderChoice suggestions={suggestions} onChoose={(cwd) => onEdit({ cwd })} />
    </div>
  );
}

function Steps({ steps, onEdit }: Extract<Remedy, { do: 'decide_steps' }> & { onEdit: Edit }): ReactNode {
  return steps.map(({ id, call }) => (
    <div key={id} className="checklist-form" role="group" aria-label={`Step ${id}`}>
      <pre>{call}</pre>
      <div className="row wrap">
        <Button onClick={() => onEdit({ step: id, confirm: false })}>Run it unasked</Button>
        <Button onClick={() => onEdit({ hand_over_at: id })}>Leave it to the model</Button>
      </div>
    </div>
  ));
}

interface Props {
  checklist: Checklist;
  line: ChecklistLine;
  onEdit?: Edit;
}

export function RemedyControl({ checklist: { name, reflex }, line, onEdit }: Props): ReactNode {
  const approval = useContext(ApprovalButton);
  const { remedy } = line;
  const id = reflex ?? name;
  switch (remedy?.do) {
    case undefined:
      return null;
    case 'choose_folder':
      // A new folder changes the line's words, which closes the form.
      return onEdit && <Folder key={line.detail} {...remedy} asked={line.state === 'todo'} onEdit={onEdit} />;
    case 'decide_steps':
      return onEdit && <Steps {...remedy} onEdit={onEdit} />;
    case 'approve':
      return approval;
    case 'review':
      return (
        <Link className="button" href={links.proposal(remedy.proposal)}>
          Review the change
        </Link>
      );
    case 'install_plugin':
      return <InstallPlugin />;
    case 'turn_on':
      return <TurnOn skill={remedy.skill} />;
    case 'acknowledge':
      return (
        <Link
          className="button"
          href={links.decisionsWhere({ show: 'compared', reflex: name }, remedy.decision)}
        >
          See the disagreement
        </Link>
      );
    case 'confirm':
      return (
        <Opens label="Read a run…">{(close) => <ConfirmRun id={remedy.episode} onClose={close} />}</Opens>
      );
    case 'waive':
      return (
        <Opens label="Go live now…">{(close) => <WaiveShadow id={id} name={name} onClose={close} />}</Opens>
      );
    case 'move':
      return <Move id={id} state={remedy.state} />;
  }
}
