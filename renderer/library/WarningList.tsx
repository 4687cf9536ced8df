import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LibraryWarning } from '../../shared/library.ts';
import { links } from '../../shared/links.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';

interface Props {
  warnings: LibraryWarning[];
  /** Lists the skills that a filter finds. */
  onFind: (filter: string) => void;
}

export function WarningList({ warnings, onFind }: Props): ReactNode {
  if (warnings.length === 0)
    return (
      <Empty icon={CircleCheck} title="No warnings">
        No two skills share a name, none points to a missing file, and every job has the skills that it lists.
      </Empty>
    );
  const action = ({ code, skill, job }: LibraryWarning): ReactNode => {
    if (job) return <Button onClick={() => navigate(links.cronJob(job))}>Open the job</Button>;
    if (!skill) return null;
    if (code === 'duplicate_name') return <Button onClick={() => onFind(skill)}>Show them</Button>;
    return <Button onClick={() => navigate(links.skill(skill))}>Open the skill</Button>;
  };
  return (
    <div className="page-scroll">
      <div className="page-body">
        <Rows items={warnings} itemKey={({ id }) => id} most={50}>
          {(warning) => (
            <>
              {warning.job ? (
                <CircleAlert aria-hidden className="bad" />
              ) : (
                <TriangleAlert aria-hidden className="warn" />
              )}
              <span className="grow">{warning.message}</span>
              {action(warning)}
            </>
          )}
        </Rows>
      </div>
    </div>
  );
}
