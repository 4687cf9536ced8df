import { useMutation, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Episode } from '../../shared/episode.ts';
import { api } from '../api.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading, Notice } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';
import { SuiteEditor } from './SuiteEditor.tsx';
import './evaluation.css';

function AddDialog({
  episode,
  onClose,
}: {
  episode: Pick<Episode, 'id' | 'skills'>;
  onClose: () => void;
}): ReactNode {
  const { data: skills } = useQuery(api.evaluation.skills.queryOptions());
  const [chosen, setChosen] = useState<string>();
  const [edited, setEdited] = useState<string>();
  const own = skills?.find(({ name }) => episode.skills.some((load) => load.name === name));
  const skill = chosen ?? own?.path ?? '';
  const { data: draft, error } = useQuery(
    api.evaluation.draftSuite.queryOptions({
      input: { skill, episode_id: episode.id },
      enabled: skill !== '',
      gcTime: 0,
    }),
  );
  const onSuccess = (): void => {
    toast('Added it to the suite');
    onClose();
  };
  const save = useMutation(api.evaluation.saveSuite.mutationOptions({ onSuccess, onError: () => {} }));
  const text = edited ?? draft?.text ?? '';
  const known = draft !== undefined && draft.text === draft.before;
  const submit = {
    label: 'Save suite',
    disabled: !draft || known || save.isPending,
    onSubmit: () => draft && save.mutate({ skill, ...draft, text }),
  };
  return (
    <Dialog wide title="Add as a test" onClose={onClose} error={error ?? save.error} submit={submit}>
      <Field
        label="Skill"
        hint="For a skill other than the one that the episode used, the case expects that it is not loaded."
      >
        <select
          value={skill}
          onChange={({ target }) => {
            setChosen(target.value);
            setEdited(undefined);
          }}
        >
          <option value="" disabled>
            Choose a skill
          </option>
          {skills?.map(({ name, path }) => (
            <option key={path} value={path}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      {skill && !draft && !error && <Loading />}
      {known && <Notice>This episode is already in the suite.</Notice>}
      {draft && !known && (
        <SuiteEditor
          key={skill}
          path={draft.path}
          value={text}
          before={draft.before ?? undefined}
          inline
          height={380}
          onChange={setEdited}
        />
      )}
    </Dialog>
  );
}

export function AddAsTest({ episode }: { episode: Pick<Episode, 'id' | 'skills'> }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={FlaskConical} onClick={() => setOpen(true)}>
        Add as a test
      </Button>
      {open && <AddDialog episode={episode} onClose={() => setOpen(false)} />}
    </>
  );
}
