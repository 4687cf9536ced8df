import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TaskInput } from '../../shared/evaluation.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { StartButton } from '../evaluation/StartButton.tsx';
import { Empty, Loaded } from '../ui/layout.tsx';
import './candidates.css';

const MOST_SHOWN = 100;

/** Frequent patterns that gave no candidate, and why. */
export function NotOfferedList({ onDraft }: { onDraft?: (task: TaskInput) => void }): ReactNode {
  return (
    <Loaded query={useQuery(api.candidates.notOffered.queryOptions())}>
      {(patterns) =>
        patterns.length === 0 ? (
          <Empty title="No pattern was skipped">
            A request that repeats three times gets a candidate, or a reason here. To skip the wait, open a
            good episode and choose Make this a reflex.
          </Empty>
        ) : (
          <ul className="plain-list not-offered" aria-label="Patterns not offered">
            {patterns.slice(0, MOST_SHOWN).map(({ request, skill, count, episodes, reason }) => (
              <li key={`${episodes[0]} ${request}`}>
                <div className="row">
                  <strong className="truncate grow">{request}</strong>
                  {skill && <Link href={links.skill(skill)}>{skill}</Link>}
                  <Link href={links.episodes({ ids: episodes })}>{plural(count, 'episode')}</Link>
                </div>
                <div className="row">
                  <p className="muted grow">{reason.detail}</p>
                  {episodes.length > 0 && reason.code !== 'unknown_sender' && (
                    <StartButton task={{ kind: 'draft', episode: episodes.at(-1) ?? '' }} onOpen={onDraft} />
                  )}
                </div>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
