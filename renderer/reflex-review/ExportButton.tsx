import { useMutation, useQuery } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ScriptExport, ReflexSource } from '../../shared/contract/reflexes.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button, Field, Segmented } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/layout.tsx';

const KINDS = [
  { id: 'skill', label: 'Script-backed skill' } as const,
  { id: 'cron', label: 'Cron script' } as const,
];

const ABOUT = {
  skill:
    'A new skill with one Python script that has the same steps, limits and checks. The model calls it once.',
  cron: "A script that Hermes's cron runs with no plugin. The model sleeps while the checks hold and the answer is silent, and is otherwise woken with what the steps printed. Its job is created paused, since it runs outside Hermes's approvals.",
};

function ExportDialog({ source, onClose }: { source: ReflexSource; onClose: () => void }): ReactNode {
  const outline = useQuery(api.reflexes.outline.queryOptions({ input: source })).data;
  const [as, setAs] = useState<ScriptExport['as']>('skill');
  const [schedule, setSchedule] = useState('');
  const [readOnly, setReadOnly] = useState(false);
  const made = useMutation(
    api.reflexes.exportScript.mutationOptions({
      onError: () => {},
      onSuccess: ({ id }) => navigate(links.proposal(id)),
    }),
  );
  const obstacle = outline?.no_script ?? (as === 'cron' && outline?.no_cron_script);
  const unseen = as === 'cron' && !obstacle ? (outline?.unseen_programs ?? []) : [];
  const submit = {
    label: 'Send to inbox',
    disabled: made.isPending || !!obstacle || (unseen.length > 0 && !readOnly),
    onSubmit: () =>
      made.mutate({ ...source, as, schedule: schedule.trim() || undefined, read_only: readOnly }),
  };
  return (
    <Dialog title="Export as script" onClose={onClose} submit={submit} error={made.error}>
      <div className="row">
        <Segmented label="Kind of script" value={as} options={KINDS} onChange={setAs} />
      </div>
      <p>{ABOUT[as]} Nothing is written until you approve it.</p>
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      {unseen.length > 0 && (
        <fieldset className="suggestions">
          <legend>A cron script must be read-only, and the desk cannot see into:</legend>
          {unseen.map((program) => (
            <code key={program}>{program}</code>
          ))}
          <label className="row">
            <input
              type="checkbox"
              checked={readOnly}
              onChange={({ target }) => setReadOnly(target.checked)}
            />
            I know that nothing is changed or sent. Record this confirmation with the script.
          </label>
        </fieldset>
      )}
      {as === 'cron' && !obstacle && (
        <Field
          label="Schedule"
          hint={
            outline?.cron_job
              ? "Leave it empty to use this job's own."
              : 'Five cron fields, such as 0 7 * * *.'
          }
        >
          <input className="mono" value={schedule} onChange={(event) => setSchedule(event.target.value)} />
        </Field>
      )}
    </Dialog>
  );
}

export function ExportButton({ source }: { source: ReflexSource }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={FileCode} onClick={() => setOpen(true)}>
        Export as script
      </Button>
      {open && <ExportDialog source={source} onClose={() => setOpen(false)} />}
    </>
  );
}
