import { useMutation } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { Link } from 'wouter';
import type { DuplicateGroup, LibrarySkill } from '../../shared/library.ts';
import { links } from '../../shared/links.ts';
import { percent } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';
import { openProposed } from './selection.tsx';
import { SOURCE_NAMES } from './sources.ts';

type Member = LibrarySkill & { likeness: number };

function Group({ members }: { members: Member[] }): ReactNode {
  const [keptId, keep] = useState<string>();
  const [spared, spare] = useState<string[]>([]);
  const radios = useId();
  const merge = useMutation(api.library.merge.mutationOptions({ onSuccess: openProposed }));
  const archive = useMutation(api.library.propose.mutationOptions({ onSuccess: openProposed }));
  const [first] = members;
  const kept = members.find(({ id }) => id === keptId) ?? first;
  if (!first || !kept) return null;
  const skills = members.map(({ id }) => id).filter((id) => id !== kept.id && !spared.includes(id));
  const disabled = skills.length === 0 || merge.isPending || archive.isPending;
  return (
    <div className="grow duplicates" role="group" aria-label={`Like ${first.name}`}>
      {members.map(({ id, name, path, description, source, last_used_at, likeness }) => (
        <div key={id} className="duplicate">
          <label className="row">
            <input
              type="radio"
              name={radios}
              aria-label={`Keep ${name}`}
              checked={id === kept.id}
              onChange={() => keep(id)}
            />
            Keep
          </label>
          <Link href={links.skill(name)} className="truncate" title={path}>
            {name}
          </Link>
          <span className="muted truncate" title={description}>
            {description}
          </span>
          <span className="muted">{SOURCE_NAMES[source]}</span>
          <span className="muted">{last_used_at ? <When at={last_used_at} /> : 'never used'}</span>
          <span className="muted number" title={`Its likeness to ${first.name}`}>
            {id !== first.id && `${percent(likeness)} alike`}
          </span>
          {members.length > 2 && id !== kept.id && (
            <input
              type="checkbox"
              aria-label={`Include ${name}`}
              title="Include it"
              checked={!spared.includes(id)}
              onChange={() =>
                spare(spared.includes(id) ? spared.filter((one) => one !== id) : [...spared, id])
              }
            />
          )}
        </div>
      ))}
      <div className="row">
        <Button disabled={disabled} onClick={() => merge.mutate({ into: kept.id, skills })}>
          Merge into {kept.name}…
        </Button>
        <Button
          variant="quiet"
          disabled={disabled}
          onClick={() => archive.mutate({ action: 'archive', skills })}
        >
          Archive the {skills.length > 1 ? 'others' : 'other'}…
        </Button>
      </div>
    </div>
  );
}

export function DuplicateGroups({
  groups,
  skills,
}: {
  groups: DuplicateGroup[];
  skills: LibrarySkill[];
}): ReactNode {
  if (groups.length === 0)
    return (
      <Empty icon={CircleCheck} title="No near-duplicates">
        No two enabled skills have most of their words in common.
      </Empty>
    );
  const byId = new Map(skills.map((skill) => [skill.id, skill]));
  const membersOf = (group: DuplicateGroup): Member[] =>
    group.flatMap(({ id, likeness }) => {
      const skill = byId.get(id);
      return skill ? { ...skill, likeness } : [];
    });
  return (
    <div className="page-scroll">
      <div className="page-body">
        <Rows items={groups} itemKey={(group) => group[0]?.id ?? ''} most={20}>
          {(group) => <Group members={membersOf(group)} />}
        </Rows>
      </div>
    </div>
  );
}
