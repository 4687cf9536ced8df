import { useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import { EditButton } from '../inbox/EditButton.tsx';
import { Segmented } from '../ui/controls.tsx';
import { Empty, Loaded } from '../ui/layout.tsx';
import { VersionHistory } from '../versions/VersionHistory.tsx';

/** The versions of a job's definition, and of each of its scripts. It fills a flex column. */
export function JobVersions({ job: id }: { job: string }): ReactNode {
  const query = useQuery(api.jobEdits.editable.queryOptions({ input: { job: id } }));
  const [chosen, setChosen] = useState<string>();
  return (
    <Loaded query={query}>
      {(job) => {
        if (!job)
          return (
            <Empty icon={History} title="It has no versions">
              It was removed before the desk first saw it.
            </Empty>
          );
        const script = job.scripts.find(({ subject }) => subject === chosen);
        const { subject } = script ?? job;
        const options = job.scripts.map((one) => ({ id: one.subject, label: one.name }));
        return (
          <>
            {options.length > 0 && (
              <div className="toolbar">
                <Segmented
                  label="Versions of"
                  value={subject}
                  options={[{ id: job.subject, label: 'Definition' }, ...options]}
                  onChange={setChosen}
                />
                <span className="grow" />
                {script && <EditButton subject={subject} />}
              </div>
            )}
            <VersionHistory subject={subject} fill />
          </>
        );
      }}
    </Loaded>
  );
}
