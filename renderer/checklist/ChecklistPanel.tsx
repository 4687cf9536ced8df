import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Circle, CircleCheck, CircleDashed } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LINE_TITLES, type ChecklistLine } from '../../shared/checklist.ts';
import type { FileEdit, ReflexSource } from '../../shared/contract/reflexes.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Prose } from '../ui/Prose.tsx';
import './checklist.css';
import { RemedyControl } from './RemedyControl.tsx';

const MARKS: Record<ChecklistLine['state'], ReactNode> = {
  done: <CircleCheck className="good" role="img" aria-label="Done" />,
  todo: <Circle className="warn" role="img" aria-label="To do" />,
  waiting: <CircleDashed className="muted" role="img" aria-label="Waiting" />,
};

interface Props {
  source: ReflexSource;
  /** Without it the lines that rest on the file have no button. */
  onEdit?: (edit: FileEdit) => void;
}

/** The way from candidate to live. Once every line is done it folds away. */
export function ChecklistPanel({ source, onEdit }: Props): ReactNode {
  const { data } = useQuery(
    api.routing.checklist.queryOptions({ input: source, placeholderData: keepPreviousData, gcTime: 0 }),
  );
  // Half-typed YAML is broken most of the time, and the list must not vanish at each key.
  const [checklist, setChecklist] = useState(data);
  if (data && data !== checklist) setChecklist(data);
  const [unfolded, setUnfolded] = useState(false);
  if (!checklist) return null;
  const { lines } = checklist;
  const done = lines.filter(({ state }) => state === 'done').length;
  const complete = done === lines.length;
  return (
    <section className="section checklist" aria-label="Checklist">
      <div className="row">
        <h2>Checklist</h2>
        <span className="muted grow">
          {complete ? 'All done: it serves the requests that it fits.' : `${done} of ${lines.length} done`}
        </span>
        {complete && (
          <Button variant="quiet" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? 'Hide' : 'Show'}
          </Button>
        )}
      </div>
      {(!complete || unfolded) && (
        <ol className="plain-list">
          {lines.map((line) => (
            <li key={line.id} aria-label={LINE_TITLES[line.id]} data-state={line.state}>
              {MARKS[line.state]}
              <p>
                <strong>{LINE_TITLES[line.id]}</strong> <Prose text={line.detail} />
              </p>
              <RemedyControl checklist={checklist} line={line} onEdit={onEdit} />
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}
