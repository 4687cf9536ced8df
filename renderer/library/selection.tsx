import { useMutation } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { LibraryAction, LibrarySkill } from '../../shared/library.ts';
import { links } from '../../shared/links.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import './library.css';

/** By id. It outlives the screen, so that a look at one skill does not reset it. */
const useSelected = create<ReadonlySet<string>>(() => new Set());
const select = (ids: ReadonlySet<string>): void => useSelected.setState(ids, true);

export function openProposed({ proposal }: { proposal: Proposal }): void {
  select(new Set());
  navigate(links.proposal(proposal.id));
}

export function SelectBox({ skill: { id, name } }: { skill: LibrarySkill }): ReactNode {
  const ids = useSelected();
  const toggle = (): void =>
    select(new Set(ids.has(id) ? [...ids].filter((one) => one !== id) : [...ids, id]));
  return (
    // A click that misses the box by a little must not open the skill.
    <label className="select-box" onClick={(event) => event.stopPropagation()}>
      <input type="checkbox" aria-label={`Select ${name}`} checked={ids.has(id)} onChange={toggle} />
    </label>
  );
}

/** Each button opens one proposal for all of the skills. */
export function ActionButtons({ skills }: { skills: Pick<LibrarySkill, 'id' | 'disabled'>[] }): ReactNode {
  const propose = useMutation(api.library.propose.mutationOptions({ onSuccess: openProposed }));
  const button = (action: LibraryAction, label: string, title: string, some: typeof skills): ReactNode =>
    some.length > 0 && (
      <Button
        icon={action === 'archive' ? Archive : undefined}
        title={`${title} You review it first.`}
        disabled={propose.isPending}
        onClick={() => propose.mutate({ action, skills: some.map(({ id }) => id) })}
      >
        {label}
      </Button>
    );
  return (
    <>
      {button(
        'enable',
        'Enable…',
        'Hermes lists and loads it again.',
        skills.filter(({ disabled }) => disabled),
      )}
      {button(
        'disable',
        'Disable…',
        'The files stay, and Hermes neither lists nor loads them.',
        skills.filter(({ disabled }) => !disabled),
      )}
      {button('archive', 'Archive…', 'The folder moves, whole, into Hermes’s archive.', skills)}
    </>
  );
}

/** Only what is listed counts as selected, so a filter never hides a skill that an action would take. */
export function SelectionBar({
  listed,
  children,
}: {
  listed: LibrarySkill[];
  children: ReactNode;
}): ReactNode {
  const ids = useSelected();
  const chosen = listed.filter(({ id }) => ids.has(id));
  const all = chosen.length > 0 && chosen.length === listed.length;
  const tokens = chosen.reduce((sum, skill) => sum + skill.prompt_tokens, 0);
  return (
    <div className="toolbar selection-bar" data-active={chosen.length > 0 || undefined}>
      <input
        type="checkbox"
        aria-label="Select all"
        title="Select all"
        disabled={listed.length === 0}
        checked={all}
        ref={(box) => {
          if (box) box.indeterminate = chosen.length > 0 && !all;
        }}
        onChange={() => select(new Set(chosen.length > 0 ? [] : listed.map(({ id }) => id)))}
      />
      {chosen.length === 0 ? (
        children
      ) : (
        <>
          <span className="grow" role="status">
            <strong>{plural(chosen.length, 'skill')} selected</strong>{' '}
            <span className="muted">· ≈{count(tokens)} tokens in every prompt</span>
          </span>
          <ActionButtons skills={chosen} />
        </>
      )}
    </div>
  );
}
