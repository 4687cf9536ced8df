import { useQuery } from '@tanstack/react-query';
import { CircleAlert, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Status } from '../../shared/contract/app.ts';
import { HEALTH_LABELS } from '../../shared/contract/plugin.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { useEngine } from '../live.ts';
import { healthTone } from '../reflexes/RoutingNotice.tsx';
import { keyLabel, useShortcut } from '../ui/shortcuts.ts';
import { HomeSwitcher } from './HomeSwitcher.tsx';
import { navigate } from './location.ts';
import { openOverlay } from './overlays.ts';
import { SIDEBAR_ENTRIES, type SidebarEntry } from './sidebar-entries.ts';

function PlaceLink({ place, children }: { place: SidebarEntry; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  useShortcut(place.keys, `Go to ${place.title}`, () => navigate(place.link), {
    global: true,
    role: 'moves',
  });
  return (
    <Link
      href={place.link}
      className="sidebar-item"
      aria-current={place.paths.test(path) ? 'page' : undefined}
    >
      <place.icon aria-hidden />
      <span className="grow">{place.title}</span>
      {children}
    </Link>
  );
}

function WaitingCount(): ReactNode {
  const waiting = useQuery(api.inbox.counts.queryOptions()).data?.waiting;
  return waiting ? <span className="sidebar-count number">{waiting}</span> : null;
}

function IncidentCount(): ReactNode {
  const open = useQuery(api.jobs.incidents.queryOptions({ input: { open: true } })).data?.length;
  if (!open) return null;
  const label = plural(open, 'open incident');
  return (
    <span className="badge tone-bad number" role="img" aria-label={label} title={label}>
      <CircleAlert aria-hidden />
      {open}
    </span>
  );
}

function Activity({ indexed, unread }: { indexed: boolean; unread: boolean }): ReactNode {
  const { lost, progress } = useEngine();
  if (progress) {
    return (
      <label className="sidebar-activity">
        {progress.stage}…
        <progress value={progress.total > 0 ? progress.done / progress.total : 1} />
      </label>
    );
  }
  return (
    <div className="sidebar-activity row" role="status">
      <span className={`dot ${lost || unread ? 'bad' : 'good'}`} />
      {lost
        ? 'Disconnected'
        : unread
          ? 'History not fully read'
          : indexed
            ? 'Watching the home'
            : 'Reading the home…'}
    </div>
  );
}

function RoutingState(): ReactNode {
  const { data } = useQuery(api.routing.switches.queryOptions());
  const health = useQuery(api.plugin.health.queryOptions()).data;
  if (!data || !health) return null;
  if (data.routing && health.state !== 'working') {
    return (
      <Link href={links.settings('plugin')} className="sidebar-activity row" title={health.detail}>
        <span className={`dot ${healthTone(health)}`} />
        <span>
          Routing is on, but:
          <br />
          {HEALTH_LABELS[health.state]}
        </span>
      </Link>
    );
  }
  return (
    <Link href={links.settings('routing')} className="sidebar-activity row">
      <span className={data.routing ? 'dot good' : 'dot'} />
      Routing is {data.routing ? 'on' : 'off'}
    </Link>
  );
}

export function Sidebar({ status }: { status: Status | undefined }): ReactNode {
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="sidebar-title">Reflex Desk</div>
      <button type="button" className="sidebar-item" onClick={() => openOverlay('palette')}>
        <Search aria-hidden />
        <span className="grow">Search</span>
        <kbd aria-hidden>{keyLabel('mod+k')}</kbd>
      </button>
      {SIDEBAR_ENTRIES.map((place) => (
        <PlaceLink key={place.link} place={place}>
          {place.link === links.jobs && <IncidentCount />}
          {place.link === links.inbox && <WaitingCount />}
        </PlaceLink>
      ))}
      {status && <HomeSwitcher status={status} />}
      <span className="grow" />
      <RoutingState />
      <Activity indexed={status?.indexed ?? false} unread={!!status?.history_problem} />
    </nav>
  );
}
