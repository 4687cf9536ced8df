import { useMutation, useQuery } from '@tanstack/react-query';
import { FlaskConical, MessageCircleQuestion, Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { TaskInput } from '../../shared/evaluation.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { count } from '../ui/format.tsx';
import { Loading, Notice, Stat } from '../ui/layout.tsx';
import './evaluation.css';

const CONFINED =
  'Tools run in a sandbox or answer from recordings: no real file changes, and no message is sent.';
const KINDS = {
  evaluate: {
    label: 'Evaluate',
    icon: FlaskConical,
    about: `Your Hermes plays the approved suite. ${CONFINED}`,
  },
  improve: {
    label: 'Improve',
    icon: Sparkles,
    about: `Your model reads this skill's episodes, diagnoses it and tries edits. What beats the current version goes to the inbox. ${CONFINED}`,
  },
  opinion: {
    label: 'Second opinion',
    icon: MessageCircleQuestion,
    about: 'Your model judges whether the work did what was asked.',
  },
  draft: {
    label: 'Draft with my model',
    icon: Sparkles,
    about:
      'Your model writes a reflex from some of these episodes, and the back-test judges it on the others. No step is run. The draft waits in the inbox for your review.',
  },
};

interface Amount {
  name: 'repeat' | 'rounds' | 'edits' | 'limit';
  label: string;
  usual: number;
  choices: number[];
}

const REPEAT: Amount = {
  name: 'repeat',
  label: 'Repeats',
  usual: 3,
  choices: [1, 2, 3, 5, 10, 20],
};

function amountsOf(task: TaskInput): Amount[] {
  if (task.kind === 'opinion')
    return task.ids
      ? []
      : [{ name: 'limit', label: 'Newest episodes', usual: 20, choices: [5, 20, 50, 100, 500] }];
  if (task.kind === 'draft') return [];
  if (task.kind === 'evaluate') return [REPEAT];
  return [
    REPEAT,
    { name: 'rounds', label: 'Rounds', usual: 2, choices: [1, 2, 3, 5, 10] },
    { name: 'edits', label: 'Edits a round', usual: 3, choices: [1, 2, 3, 4, 6] },
  ];
}

function lacksCases(error: Error): boolean {
  const code = (error as { data?: { code?: string } }).data?.code;
  return ['no_suite', 'small_suite', 'bad_suite', 'session_gone'].includes(code ?? '');
}

export function StartDialog({ task: asked, skill, onClose }: Props & { onClose: () => void }): ReactNode {
  const [amounts, setAmounts] = useState<Partial<Record<Amount['name'], number>>>({});
  const [typed, setTyped] = useState<string>();
  const task = { ...asked, ...amounts };
  const {
    data: estimate,
    error,
    isPlaceholderData,
  } = useQuery(
    api.evaluation.estimate.queryOptions({ input: task, gcTime: 0, placeholderData: (last) => last }),
  );
  const start = useMutation(api.evaluation.start.mutationOptions({ onSuccess: onClose, onError: () => {} }));
  const budget = Number(typed ?? estimate?.budget);
  const ready = estimate && !isPlaceholderData && Number.isInteger(budget) && budget > 0 && !start.isPending;
  const { label, about } = KINDS[task.kind];
  return (
    <Dialog
      title={label}
      onClose={onClose}
      error={start.error}
      submit={{ label: 'Start', disabled: !ready, onSubmit: () => start.mutate({ task, budget }) }}
    >
      <p>{about}</p>
      {error && (
        <Notice
          tone="warn"
          action={
            skill &&
            lacksCases(error) && (
              <Link className="button" href={`${links.skill(skill)}?tab=tests`} onClick={onClose}>
                Open its tests
              </Link>
            )
          }
        >
          {error.message}
        </Notice>
      )}
      {!estimate && !error && <Loading />}
      {estimate && (
        <>
          <div className="task-fields">
            <Stat label="Runs" value={count(estimate.runs)} note={`on ${estimate.model}`} />
            <Stat label="Likely tokens" value={count(estimate.tokens)} note="on your account" />
          </div>
          <p className="muted small">{estimate.basis}</p>
          <div className="task-fields">
            {amountsOf(task).map(({ name, label: title, usual, choices }) => (
              <Field key={name} label={title}>
                <select
                  value={amounts[name] ?? usual}
                  onChange={({ target }) => setAmounts({ ...amounts, [name]: Number(target.value) })}
                >
                  {choices.map((choice) => (
                    <option key={choice}>{choice}</option>
                  ))}
                </select>
              </Field>
            ))}
            <Field label="Token budget">
              <input
                type="number"
                min={1}
                value={typed ?? estimate.budget}
                onChange={({ target }) => setTyped(target.value)}
              />
            </Field>
          </div>
          {budget < estimate.tokens && (
            <Notice tone="warn">This budget is under the estimate, so it may stop before the end.</Notice>
          )}
        </>
      )}
    </Dialog>
  );
}

interface Props {
  task: TaskInput;
  label?: string;
  /** The skill's name, to lead to its tests where it has too few. */
  skill?: string;
  /** Why it cannot start now. */
  blocked?: string | false;
  /** Inside a dialog, which cannot hold another: the caller shows `StartDialog` in its own place. */
  onOpen?: (task: TaskInput) => void;
}

/** Shows the cost first: nothing is spent until the operator presses Start. */
export function StartButton({
  task,
  skill,
  label = KINDS[task.kind].label,
  blocked,
  onOpen,
}: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        icon={KINDS[task.kind].icon}
        disabled={!!blocked}
        title={blocked || undefined}
        onClick={() => (onOpen ? onOpen(task) : setOpen(true))}
      >
        {label}
      </Button>
      {open && <StartDialog task={task} skill={skill} onClose={() => setOpen(false)} />}
    </>
  );
}
