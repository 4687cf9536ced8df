import { useMutation, useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SkillContext } from '../../shared/contract/inbox.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/layout.tsx';

export function SectionMarks({
  skill,
  sections,
}: {
  skill: string;
  sections: SkillContext['sections'];
}): ReactNode {
  const protect = useMutation(api.inbox.protect.mutationOptions());
  if (sections.length === 0)
    return <p className="muted">Give SKILL.md headings, and each section can be protected.</p>;
  return (
    <div className="stack">
      <p className="muted">No proposal may change a marked section until you lift its mark.</p>
      {sections.map(({ heading, protected: on }) => (
        <label key={heading} className="row">
          <input type="checkbox" checked={on} onChange={() => protect.mutate({ skill, heading, on: !on })} />
          <span className="truncate">{heading}</span>
        </label>
      ))}
    </div>
  );
}

/** Marks the sections of a skill (by id, name or path) that no proposal may change. */
export function ProtectButton({ skill }: { skill: string }): ReactNode {
  const [shown, setShown] = useState(false);
  const query = useQuery(api.inbox.skillContext.queryOptions({ input: { id: skill }, enabled: shown }));
  return (
    <>
      <Button icon={Lock} onClick={() => setShown(true)}>
        Protect
      </Button>
      {shown && (
        <Dialog title="Protected sections" onClose={() => setShown(false)}>
          <Loaded query={query}>
            {({ sections }) => <SectionMarks skill={skill} sections={sections} />}
          </Loaded>
        </Dialog>
      )}
    </>
  );
}
