import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { FileEdit } from '../../../shared/contract/reflexes.ts';
import { isInputName } from '../../../shared/reflex/branches.ts';
import { api, client } from '../../api.ts';
import { Loading, Notice } from '../../ui/layout.tsx';
import { SlotsSection } from '../SlotsSection.tsx';
import { StepsSection } from '../StepsSection.tsx';
import { useOutline } from '../use-outline.ts';
import { BranchView } from './BranchView.tsx';
import { Coverage } from './Coverage.tsx';
import { OutlineContext, useOutlined } from './context.ts';
import { ExampleRun } from './ExampleRun.tsx';
import './outline.css';
import { ToModel } from './ToModel.tsx';
import { Trigger } from './Trigger.tsx';

function Parts(): ReactNode {
  const { yaml, outline } = useOutlined();
  const query = useQuery(
    api.reflexes.pastRuns.queryOptions({ input: { yaml }, placeholderData: keepPreviousData, gcTime: 0 }),
  );
  const past = query.data;
  const hasOutputs =
    outline.steps.length > 0 || outline.branches.some(({ when }) => Object.keys(when).some(isInputName));
  return (
    <div className="outline" aria-busy={query.isPlaceholderData}>
      {query.error && <Notice tone="bad">{query.error.message}</Notice>}
      {past ? <Coverage past={past} /> : <p className="outline-lead muted">Going through past runs…</p>}
      <Trigger />
      <SlotsSection />
      <StepsSection />
      {outline.branches.map((branch, index) => (
        <BranchView
          key={index}
          index={index}
          branch={branch}
          past={past?.runs ? past.branches[index] : undefined}
        />
      ))}
      {(hasOutputs || !!past?.to_model) && <ToModel past={past} />}
      {hasOutputs && past?.runs === 0 && (
        <section className="outline-part" aria-label="Try an output">
          <h3>Try an output</h3>
          <ExampleRun episodes={[]} />
        </section>
      )}
    </div>
  );
}

interface Props {
  /** A proposal's id or a reflex's name. */
  id: string;
  yaml: string;
  /** Without it the reflex can be tried, but not changed. */
  onChange?: (yaml: string) => void;
}

/** A reflex in plain words: what it runs, each branch with the past runs that took it, and what is left to the model. */
export function ReflexOutline({ id, yaml, onChange }: Props): ReactNode {
  const { valid, isBroken, error } = useOutline({ id, yaml });
  const outlined = useMemo(() => {
    const edit = async (...edits: FileEdit[]): Promise<void> => {
      let text = yaml;
      for (const each of edits) text = await client.reflexes.edited({ yaml: text, edit: each });
      onChange?.(text);
    };
    return valid && { ...valid, edit: onChange && edit };
  }, [valid, yaml, onChange]);
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  if (isBroken) return <Notice tone="bad">The file has errors, so it cannot be put in plain words.</Notice>;
  return outlined ? (
    <OutlineContext value={outlined}>
      <Parts />
    </OutlineContext>
  ) : (
    <Loading />
  );
}
