import { useQuery } from '@tanstack/react-query';
import {
  BookOpen,
  CircleAlert,
  Clock,
  FlaskConical,
  FolderOpen,
  House,
  Inbox,
  Keyboard,
  Link,
  type LucideIcon,
  PowerOff,
  Settings,
  SunMoon,
  Zap,
} from 'lucide-react';
import { links } from '../../shared/links.ts';
import { percent } from '../../shared/words.ts';
import { homeLabel } from '../../shared/home.ts';
import { api, client } from '../api.ts';
import { healthLook } from '../jobs/marks.tsx';
import { SETTINGS_SECTIONS } from '../settings/sections.ts';
import { useTheme, useThemeChoice } from '../ui/theme.ts';
import { toast } from '../ui/toast.ts';
import { navigate } from './location.ts';
import { openOverlay } from './overlays.ts';
import { SIDEBAR_ENTRIES } from './sidebar-entries.ts';
import { switchHome, switchToSample } from './switch-home.ts';

export interface PaletteEntry {
  group: string;
  id: string;
  title: string;
  detail?: string;
  /** Finds it too, when typed in full. */
  alias?: string;
  icon: LucideIcon;
  keys?: string;
  run: () => void | Promise<void>;
}

function place(group: string, icon: LucideIcon, title: string, link: string, detail?: string): PaletteEntry {
  return { group, id: link, icon, title, detail, run: () => navigate(link) };
}

function action(icon: LucideIcon, title: string, run: PaletteEntry['run']): PaletteEntry {
  return { group: 'Actions', id: title, icon, title, run };
}

async function turnRoutingOff(): Promise<void> {
  await client.routing.setSwitch({ name: 'routing', on: false });
  toast('Routing is off, from the next request on.');
}

/** The hash alone: under `serve`, the rest of the address holds the token. */
async function copyLink(): Promise<void> {
  await navigator.clipboard.writeText(location.hash || `#${links.overview}`);
  toast('Copied. Paste it into Search to come back here.');
}

/** Everything that the palette can open or do. */
export function useEntries(): PaletteEntry[] {
  const records = useQuery(api.confidence.records.queryOptions({ input: {} })).data;
  const jobs = useQuery(api.jobs.list.queryOptions()).data ?? [];
  const proposals = useQuery(api.inbox.list.queryOptions({ input: {} })).data ?? [];
  const reflexes = useQuery(api.routing.reflexes.queryOptions()).data ?? [];
  const routing = useQuery(api.routing.switches.queryOptions()).data?.routing;
  const status = useQuery(api.app.status.queryOptions()).data;
  const otherHomes = status?.homes.filter(({ path }) => path !== status.home.path) ?? [];
  const { dark } = useTheme();
  return [
    ...SIDEBAR_ENTRIES.map(({ icon, title, link, keys }) => ({ ...place('Go to', icon, title, link), keys })),
    ...(records?.skills ?? []).map(({ name, confidence_score: score }) =>
      place(
        'Skills',
        BookOpen,
        name,
        links.skill(name),
        score === null ? 'no judged use' : `${percent(score)} confidence`,
      ),
    ),
    ...proposals.map(({ id, subject, summary }) => ({
      ...place('Inbox', Inbox, subject, links.proposal(id), summary),
      alias: id,
    })),
    ...reflexes.map(({ name, state }) => place('Reflexes', Zap, name, links.reflex(name), state)),
    ...jobs.map((job) => ({
      ...place('Jobs', Clock, job.name, links.cronJob(job.id), healthLook(job).label),
      alias: job.id,
    })),
    place('Jobs', CircleAlert, 'Incidents', links.incidents),
    ...SETTINGS_SECTIONS.map(({ id, label }) => ({
      ...place('Settings', Settings, `${label} settings`, links.settings(id)),
      id,
    })),
    ...otherHomes.map((home) => ({
      ...action(House, `Switch to ${homeLabel(home, status?.homes ?? [])}`, () => switchHome(home.path)),
      group: 'Homes',
      id: `home:${home.path}`,
      detail: home.path,
    })),
    ...(status?.homes.some(({ sample }) => sample)
      ? []
      : [{ ...action(FlaskConical, 'Try the sample home', switchToSample), group: 'Homes' }]),
    action(Link, 'Copy a link to this page', copyLink),
    ...(routing ? [action(PowerOff, 'Turn routing off', turnRoutingOff)] : []),
    action(
      SunMoon,
      `Switch to the ${dark ? 'light' : 'dark'} theme`,
      () => void useThemeChoice.setState({ choice: dark ? 'light' : 'dark' }),
    ),
    action(FolderOpen, 'Open another Hermes home', () => openOverlay('choose-home')),
    action(Keyboard, 'Show keyboard shortcuts', () => openOverlay('shortcuts')),
  ];
}
