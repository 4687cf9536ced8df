import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Zap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { HandDraft } from '../../shared/candidate.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/layout.tsx';
import './candidates.css';

function Suggestions({
  draft,
  constants,
  onChange,
}: {
  draft: HandDraft;
  constants: string[];
  onChange: (constants: string[]) => void;
}): ReactNode {
  if (draft.suggestions.length === 0)
    return <p>No word of the request reaches a step, so the reflex has no slots.</p>;
  return (
    <fieldset className="suggestions">
      <legend>Which of these may change from one request to the next?</legend>
      {draft.suggestions.map(({ value, type }) => (
        <label key={value} className="row">
          <input
            type="checkbox"
            checked={!constants.includes(value)}
            onChange={({ target }) =>
              onChange(target.checked ? constants.filter((each) => each !== value) : [...constants, value])
            }
          />
          <code className="truncate">{value}</code>
          <span className="muted">{type}</span>
        </label>
      ))}
    </fieldset>
  );
}

function DraftDialog({ episodeId, onClose }: { episodeId: string; onClose: () => void }): ReactNode {
  const [constants, setConstants] = useState<string[]>([]);
  const input = { episode_id: episodeId, constants };
  const { data: draft, error } = useQuery(
    api.candidates.draft.queryOptions({ input, placeholderData: keepPreviousData }),
  );
  const make = useMutation(
    api.candidates.make.mutationOptions({ onSuccess: ({ id }) => navigate(links.proposal(id)) }),
  );
  const submit = {
    label: 'Review in the inbox',
    disabled: !draft || make.isPending,
    onSubmit: () => make.mutate(input),
  };
  return (
    <Dialog title="Make this a reflex" onClose={onClose} error={error} submit={submit}>
      {!draft && !error && <Loading />}
      {draft && (
        <>
          <Suggestions draft={draft} constants={constants} onChange={setConstants} />
          <pre className="draft-file" role="region" aria-label="The reflex file" tabIndex={0}>
            {draft.yaml}
          </pre>
          <p className="muted">{draft.notes.join(' ')}</p>
        </>
      )}
    </Dialog>
  );
}

export function MakeReflex({ episodeId }: { episodeId: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Zap} onClick={() => setOpen(true)}>
        Make this a reflex
      </Button>
      {open && <DraftDialog episodeId={episodeId} onClose={() => setOpen(false)} />}
    </>
  );
}
