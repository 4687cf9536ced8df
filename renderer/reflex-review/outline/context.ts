import { createContext, use } from 'react';
import type { FileEdit, Outline } from '../../../shared/contract/reflexes.ts';
import { INPUT_NAMES } from '../../../shared/episode.ts';
import { messageOf } from '../../../shared/reason.ts';
import { toast } from '../../ui/toast.ts';

export interface Outlined {
  /** The latest text that had no errors, and its outline. */
  yaml: string;
  outline: Outline;
  /** Absent where the reflex cannot be changed. It rejects with the reason if the edit is refused. */
  edit?: (...edits: FileEdit[]) => Promise<unknown>;
}

export const OutlineContext = createContext<Outlined | null>(null);

export function useOutlined(): Outlined {
  return use(OutlineContext) as Outlined;
}

/** For an edit that takes one click: a refusal shows as a toast. */
export function useQuickEdit(): ((...edits: FileEdit[]) => void) | undefined {
  const { edit } = useOutlined();
  return (
    edit && ((...chosen) => void edit(...chosen).catch((error) => toast(messageOf(error), { tone: 'bad' })))
  );
}

/** A step's output or an input, as a sentence names it. */
export function outputName({ steps, job_names }: Outline, of: string): string {
  if (steps.some(({ id }) => id === of)) return steps.length === 1 ? 'the output' : `the output of ${of}`;
  const job = of.replace(/^job_/, '');
  return INPUT_NAMES[of] ?? `the output of the job ${job_names[job] ?? job}`;
}
