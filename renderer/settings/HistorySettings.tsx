import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Forgetting, HistorySummary } from '../../shared/contract/episodes.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button, SettingRow } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { count, megabytes, shortDate } from '../ui/format.tsx';
import { Loaded, Section, Stat } from '../ui/layout.tsx';
import { BackupsSection } from './BackupsSection.tsx';
import { ForgetDialog } from './ForgetDialog.tsx';

const KEEP_DAYS = [365, 90, 30, 7, 0];

function Retention({ keep_days, pruned }: HistorySummary): ReactNode {
  const set = useMutation(api.episodes.setRetention.mutationOptions());
  const [asked, setAsked] = useState<number>();
  const choose = (days: number | null): void => {
    // An arrow key on the list must not erase anything.
    if (days !== null && pruned > 0 && days < (keep_days ?? Infinity)) setAsked(days);
    else set.mutate({ keep_days: days });
  };
  return (
    <>
      <SettingRow
        title="Keep what Hermes prunes"
        help="Counted in days on which the desk runs, once it finds a session gone."
      >
        <select
          aria-label="Keep what Hermes prunes"
          value={keep_days ?? ''}
          onChange={({ target }) => choose(target.value === '' ? null : Number(target.value))}
        >
          <option value="">Forever</option>
          {[...new Set([...KEEP_DAYS, keep_days ?? 0])].map((days) => (
            <option key={days} value={days}>
              {days === 0 ? 'Not at all' : `For ${plural(days, 'day')}`}
            </option>
          ))}
        </select>
      </SettingRow>
      {asked !== undefined && (
        <Dialog
          title="Keep pruned history for less time"
          onClose={() => setAsked(undefined)}
          submit={{
            label: 'Change',
            danger: true,
            onSubmit: () => set.mutate({ keep_days: asked }, { onSuccess: () => setAsked(undefined) }),
          }}
        >
          <p>
            Only the desk still has {plural(pruned, 'episode')}. Those past the new limit will be erased for
            good.
          </p>
        </Dialog>
      )}
    </>
  );
}

function Forget({ pruned }: HistorySummary): ReactNode {
  const senders = useQuery(api.episodes.senders.queryOptions()).data ?? [];
  const others = senders.filter((row) => row.person !== null && row.person !== 'owner');
  const [day, setDay] = useState('');
  const [person, setPerson] = useState('');
  const [which, setWhich] = useState<Forgetting>();
  return (
    <Section title="Forget">
      <SettingRow title="Everything before a day">
        <input
          type="date"
          aria-label="Forget before"
          max="9999-12-31"
          value={day}
          onChange={({ target }) => setDay(target.value)}
        />
        <Button disabled={!day} onClick={() => setWhich({ before: new Date(`${day}T00:00`).toISOString() })}>
          Forget…
        </Button>
      </SettingRow>
      {others.length > 0 && (
        <SettingRow title="One person's episodes">
          <select
            aria-label="Person to forget"
            value={person}
            onChange={({ target }) => setPerson(target.value)}
          >
            <option value="">Choose a person</option>
            {others.map((row) => (
              <option key={row.person} value={row.person ?? ''}>
                {row.name ? `${row.name} (${row.person})` : row.person}
              </option>
            ))}
          </select>
          <Button disabled={!person} onClick={() => setWhich({ person })}>
            Forget…
          </Button>
        </SettingRow>
      )}
      <SettingRow
        title="Everything that Hermes has pruned"
        help={pruned === 0 && 'Hermes still has every episode.'}
      >
        <Button disabled={pruned === 0} onClick={() => setWhich({ pruned: true })}>
          Forget…
        </Button>
      </SettingRow>
      {which && <ForgetDialog which={which} onClose={() => setWhich(undefined)} />}
    </Section>
  );
}

export function HistorySettings(): ReactNode {
  const query = useQuery(api.episodes.summary.queryOptions());
  return (
    <Loaded query={query}>
      {(summary) => (
        <>
          <Section title="History">
            <div className="stats">
              <Stat
                label="Episodes"
                value={count(summary.episodes)}
                note={summary.first_at && `since ${shortDate(summary.first_at)}`}
                link={links.episodes()}
              />
              <Stat label="Pruned by Hermes" value={count(summary.pruned)} note="kept only here" />
              <Stat
                label="On disk"
                value={megabytes(summary.bytes)}
                note={summary.search_backlog > 0 ? 'search is still indexing' : 'secrets masked'}
              />
            </div>
            <Retention {...summary} />
          </Section>
          <BackupsSection />
          <Forget {...summary} />
        </>
      )}
    </Loaded>
  );
}
