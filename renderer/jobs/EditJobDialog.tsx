import { tz } from '@date-fns/tz';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { format } from 'date-fns/format';
import { type ReactNode, useState } from 'react';
import type { EditableJob, JobEdit } from '../../shared/job-edit.ts';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import './edit-job.css';

const formOf = ({ schedule, prompt, model, provider }: EditableJob) => ({
  schedule,
  prompt: plainText(prompt),
  model: model ?? '',
  provider: provider ?? '',
});
type Form = ReturnType<typeof formOf>;

function editOf(job: EditableJob, form: Form, dropped: string[]): JobEdit {
  const was = formOf(job);
  return {
    ...(form.schedule.trim() !== was.schedule && { schedule: form.schedule }),
    ...(form.prompt !== was.prompt && { prompt: withEndingsOf(job.prompt, form.prompt) }),
    ...(form.model.trim() !== was.model && { model: form.model }),
    ...(form.provider.trim() !== was.provider && { provider: form.provider }),
    ...(dropped.length > 0 && { drop_skills: dropped }),
  };
}

/** When a schedule would run, on Hermes's clock, or why it would not. */
function useScheduleHint(schedule: string, changed: boolean): string {
  const { data, error } = useQuery(
    api.jobEdits.nextRuns.queryOptions({
      input: { schedule },
      enabled: changed,
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  if (changed && error) return error.message;
  if (!changed || !data)
    return 'Such as "every 30m", "weekdays at 9am", "0 7 * * 1-5", "in 2h" or "2030-02-03 14:00".';
  const onHermesClock = (at: string): string => format(at, 'EEE d MMM, HH:mm', { in: tz(data.time_zone) });
  return `Runs ${data.runs.map(onHermesClock).join(' · ')} (${data.time_zone})`;
}

interface Props {
  id: string;
  job: EditableJob;
  onClose: () => void;
}

export function EditJobDialog({ id, job, onClose }: Props): ReactNode {
  const [form, setForm] = useState(formOf(job));
  const [dropped, setDropped] = useState<string[]>([]);
  const propose = useMutation(
    api.jobEdits.propose.mutationOptions({
      onSuccess: (proposal) => navigate(links.proposal(proposal.id)),
      // The dialog shows it.
      onError: () => {},
    }),
  );
  const edit = editOf(job, form, dropped);
  const hint = useScheduleHint(form.schedule, edit.schedule !== undefined);
  const bound = (name: keyof Form) => ({
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => {
      propose.reset();
      setForm({ ...form, [name]: target.value });
    },
  });
  return (
    <Dialog
      title={`Edit ${job.name}`}
      wide
      onClose={onClose}
      error={propose.error}
      submit={{
        label: 'Review the change',
        disabled: propose.isPending || Object.keys(edit).length === 0,
        onSubmit: () => propose.mutate({ job: id, edit }),
      }}
    >
      <Field label="Schedule" hint={hint}>
        <input className="mono" maxLength={200} spellCheck={false} {...bound('schedule')} />
      </Field>
      {job.uses_model && (
        <>
          <Field label="Prompt">
            <textarea className="job-prompt-input" rows={8} {...bound('prompt')} />
          </Field>
          <div className="job-model-inputs">
            <Field label="Model">
              <input placeholder="As in config.yaml" spellCheck={false} {...bound('model')} />
            </Field>
            <Field label="Provider">
              <input placeholder="As in config.yaml" spellCheck={false} {...bound('provider')} />
            </Field>
          </div>
        </>
      )}
      {job.skills.length > 0 && (
        <div className="field" role="group" aria-label="Skills that it loads">
          <span>Skills that it loads</span>
          <div className="row wrap job-skill-inputs">
            {job.skills.map((skill) => (
              <label key={skill} className="row">
                <input
                  type="checkbox"
                  checked={!dropped.includes(skill)}
                  onChange={({ target }) =>
                    setDropped(target.checked ? dropped.filter((one) => one !== skill) : [...dropped, skill])
                  }
                />
                {skill}
              </label>
            ))}
          </div>
        </div>
      )}
    </Dialog>
  );
}
