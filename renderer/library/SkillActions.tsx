import type { ReactNode } from 'react';
import type { LibraryAction, SkillAction } from '../../shared/library.ts';
import { type Column, Table } from '../ui/Table.tsx';
import './library.css';

const EFFECTS: Record<LibraryAction, string> = {
  archive:
    'An archived skill’s folder moves, whole, to skills/.archive, and an update of Hermes leaves it there.',
  disable: 'A disabled skill’s files stay, and its name is added to skills.disabled in config.yaml.',
  enable: 'An enabled skill’s name is taken out of skills.disabled in config.yaml.',
};

const COLUMNS: Column<SkillAction>[] = [
  { title: 'Action', width: 92, sortBy: ({ action }) => action, cell: ({ action }) => action },
  { title: 'Skill', sortBy: ({ name }) => name, cell: ({ name }) => <span title={name}>{name}</span> },
  {
    title: 'Path',
    sortBy: ({ path }) => path,
    cell: ({ path }) => (
      <span className="mono muted" title={path}>
        {path}
      </span>
    ),
  },
];

/** In place of a diff, for a proposal that changes no file of its skills. */
export function SkillActions({ actions }: { actions: SkillAction[] }): ReactNode {
  const effects = [...new Set(actions.map(({ action }) => EFFECTS[action]))];
  return (
    <>
      <p className="skill-actions muted">
        {effects.join(' ')} One Undo takes it all back. A running Hermes may keep its list of skills until it
        is restarted.
      </p>
      <Table
        fill
        label="Skills in this proposal"
        rows={actions}
        columns={COLUMNS}
        rowKey={({ path }) => path}
      />
    </>
  );
}
