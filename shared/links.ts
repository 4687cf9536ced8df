import type { DateRange } from './date-range.ts';

/** Every place in the UI has an address, used by screens, alerts and notifications alike. */
const part = encodeURIComponent;

/** What the Episodes screen can be narrowed to, so that every number opens the episodes behind it. */
export interface EpisodeLink extends DateRange {
  skill?: string;
  cron_job?: string;
  outcome?: string;
  model?: string;
  platform?: string;
  person?: string;
  search?: string;
  subagents?: string;
  /** Exactly these episodes. */
  ids?: string[];
}

interface DecisionLink {
  show?: string;
  reflex?: string;
  search?: string;
}

function query({ ids, ...rest }: EpisodeLink & DecisionLink): string {
  const pairs = Object.entries({ ...rest, ids: ids?.join(',') }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${part(value)}`],
  );
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

export const links = {
  overview: '/',
  jobs: '/jobs',
  incidents: '/jobs?tab=incidents',
  cronJob: (id: string): string => `/jobs/${part(id)}`,
  skills: '/skills',
  skill: (name: string): string => `/skills/${part(name)}`,
  inbox: '/inbox',
  inboxOf: (kind: 'all' | 'skill' | 'reflex'): string => `/inbox?kind=${kind}`,
  proposal: (id: string): string => `/inbox/${part(id)}`,
  reflexes: '/reflexes',
  reflex: (name: string): string => `/reflexes/${part(name)}`,
  decisions: '/decisions',
  decisionsWhere: ({ show, ...rest }: DecisionLink, id?: string): string =>
    `/decisions${id ? `/${part(id)}` : ''}${query({ ...rest, ...(show !== 'all' && { show }) })}`,
  decision: (id: string): string => `/decisions/${part(id)}`,
  episodes: (filter: EpisodeLink = {}): string => `/episodes${query(filter)}`,
  questions: '/episodes?view=questions',
  episode: (id: string): string => `/episodes/${part(id)}`,
  usage: '/usage',
  audit: '/audit',
  auditOf: (name: string): string => `/audit?subject=${part(name)}`,
  history: (subjectId: string, tab = 'versions'): string => `/audit?tab=${tab}&id=${part(subjectId)}`,
  settings: (section = 'general'): string => `/settings/${section}`,
};

/** The screens, in the order of the sidebar and the Go menu. */
export const SCREENS = [
  { title: 'Overview', link: links.overview },
  { title: 'Jobs', link: links.jobs },
  { title: 'Skills', link: links.skills },
  { title: 'Inbox', link: links.inbox },
  { title: 'Reflexes', link: links.reflexes },
  { title: 'Decisions', link: links.decisions },
  { title: 'Episodes', link: links.episodes() },
  { title: 'Usage', link: links.usage },
  { title: 'Audit', link: links.audit },
  { title: 'Settings', link: links.settings() },
] as const;
