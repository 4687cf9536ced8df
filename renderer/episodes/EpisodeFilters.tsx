import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EpisodeLink } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { DateRangeChoice } from '../ui/DateRangeChoice.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';

interface Props {
  filter: EpisodeLink;
  onChange: (filter: EpisodeLink) => void;
}

interface Choice {
  id: string;
  label: string;
}

const OUTCOMES: Choice[] = [
  { id: 'failure', label: 'Failure' },
  { id: 'success', label: 'Success' },
  { id: 'confirmed', label: 'Confirmed success' },
  { id: 'clean', label: 'Unconfirmed success' },
  { id: 'unknown', label: 'Unknown' },
  { id: 'unanswered', label: 'Unknown: no answer' },
];
const FACETS = {
  skill: 'Skill',
  cron_job: 'Cron job',
  platform: 'Platform',
  person: 'Person',
  model: 'Model',
} as const;

function Choose({
  label,
  value = '',
  choices,
  onChange,
}: {
  label: string;
  value?: string;
  choices: Choice[];
  onChange: (id: string | undefined) => void;
}): ReactNode {
  const all =
    value && !choices.some(({ id }) => id === value) ? [{ id: value, label: value }, ...choices] : choices;
  return (
    <select
      aria-label={label}
      className={value ? 'chosen' : ''}
      value={value}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">{value ? `Any ${label.toLowerCase()}` : label}</option>
      {all.map((choice) => (
        <option key={choice.id} value={choice.id}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

export function EpisodeFilters({ filter, onChange }: Props): ReactNode {
  const facets = useQuery(api.outcomes.facets.queryOptions()).data;
  const { days, since, until, ...others } = filter;
  return (
    <div className="toolbar episode-filters" role="search">
      <SearchBox
        label="Search episodes"
        placeholder="Search any text"
        value={filter.search ?? ''}
        onChange={(text) => onChange({ ...filter, search: text || undefined })}
      />
      <Choose
        label="Outcome"
        value={filter.outcome}
        choices={OUTCOMES}
        onChange={(outcome) => onChange({ ...filter, outcome })}
      />
      {(Object.keys(FACETS) as (keyof typeof FACETS)[]).map((field) => {
        const choices = facets?.[field] ?? [];
        const useful =
          filter[field] !== undefined || choices.length > (field === 'skill' || field === 'cron_job' ? 0 : 1);
        return (
          useful && (
            <Choose
              key={field}
              label={FACETS[field]}
              value={filter[field]}
              choices={choices}
              onChange={(id) => onChange({ ...filter, [field]: id })}
            />
          )
        );
      })}
      <DateRangeChoice
        value={{ days, since, until }}
        onChange={(range) => onChange({ ...others, ...range })}
      />
      {Object.keys(filter).length > 0 && (
        <Button variant="quiet" icon={X} onClick={() => onChange({})}>
          {filter.ids ? plural(filter.ids.length, 'chosen episode') : 'Clear'}
        </Button>
      )}
    </div>
  );
}
