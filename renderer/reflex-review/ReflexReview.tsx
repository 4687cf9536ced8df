import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue } from 'react';
import type { FileEdit } from '../../shared/contract/reflexes.ts';
import { api } from '../api.ts';
import { BacktestPanel } from '../candidates/BacktestPanel.tsx';
import { ChecklistPanel } from '../checklist/ChecklistPanel.tsx';
import { Notice, Section } from '../ui/layout.tsx';
import { FolderQuestion } from './FolderQuestion.tsx';
import { TryPhrasing } from './TryPhrasing.tsx';
import { useOutline } from './use-outline.ts';

interface Props {
  proposalId: string;
  /** The editor's present text. */
  yaml: string;
  /** Without it the reflex can be tried, but not changed. */
  onChange?: (yaml: string) => void;
}

/** Beside a reflex: how it would have done, and ways to try it. */
export function ReflexReview({ proposalId, yaml: typed, onChange }: Props): ReactNode {
  const yaml = useDeferredValue(typed);
  const source = { id: proposalId, yaml };
  const options = { placeholderData: keepPreviousData, gcTime: 0 };
  const errors = useQuery(api.reflexes.errors.queryOptions({ input: { yaml }, ...options })).data ?? [];
  const { valid, error } = useOutline(source);
  const outline = valid?.outline;
  const edited = useMutation(
    api.reflexes.edited.mutationOptions({ onSuccess: (text) => onChange?.(text), onError: () => {} }),
  );
  const onEdit = (edit: FileEdit): void => edited.mutate({ yaml: typed, edit });
  const problem = error ?? edited.error;
  const folderQuestion = (
    <>
      {outline && onChange && <FolderQuestion folder={outline.folder} onChoose={(cwd) => onEdit({ cwd })} />}
      {problem && <Notice tone="bad">{problem.message}</Notice>}
    </>
  );
  return (
    <>
      {errors.length > 0 && (
        <Section title="Errors in the file">
          {errors.slice(0, 3).map(({ line, column, message }) => (
            <p key={`${line}:${column}:${message}`} className="bad">
              Line {line}: {message}
            </p>
          ))}
        </Section>
      )}
      <BacktestPanel proposalId={proposalId} yaml={yaml} isJob={!!outline?.cron_job} />
      <ChecklistPanel source={source} onEdit={onChange && onEdit} />
      {problem && <Notice tone="bad">{problem.message}</Notice>}
      {outline && <TryPhrasing source={source} outline={outline} folderQuestion={folderQuestion} />}
    </>
  );
}
