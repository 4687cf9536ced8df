import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { links } from '../../shared/links.ts';
import { client } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';

async function importFiles(files: File[]): Promise<string> {
  const read = (name: string): Promise<string> => {
    const file = files.find((each) => each.name === name);
    if (!file) throw new Error(`${name} is not among the chosen files.`);
    return file.text();
  };
  const [baseline, evolved, metrics] = [
    await read('baseline_skill.md'),
    await read('evolved_skill.md'),
    await read('metrics.json'),
  ];
  return (await client.evaluation.importEvolved({ baseline, evolved, metrics })).id;
}

function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  const onSuccess = (id: string): void => {
    onClose();
    navigate(links.proposal(id));
  };
  const { mutate, error, isPending } = useMutation({ mutationFn: importFiles, onSuccess, onError: () => {} });
  return (
    <Dialog
      title="Import an evolved skill"
      onClose={onClose}
      error={error}
      submit={{ label: 'Import', disabled: files.length === 0 || isPending, onSubmit: () => mutate(files) }}
    >
      <p>
        An output folder of hermes-agent-self-evolution becomes a proposal. Its scores are shown as claims,
        and open no gate.
      </p>
      <Field label="Files" hint="Choose baseline_skill.md, evolved_skill.md and metrics.json together.">
        <input
          type="file"
          multiple
          accept=".md,.json"
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
      </Field>
    </Dialog>
  );
}

export function ImportButton(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="quiet" onClick={() => setOpen(true)}>
        Import…
      </Button>
      {open && <ImportDialog onClose={() => setOpen(false)} />}
    </>
  );
}
