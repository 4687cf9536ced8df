import type { Alert } from '../shared/alert.ts';
import { NOTIFICATION_KINDS, type NotificationKind } from '../shared/desktop.ts';
import { incidentLink, incidentSubject } from '../shared/incident-names.ts';
import { type Incident, INCIDENT_TITLES } from '../shared/job.ts';
import { links } from '../shared/links.ts';
import { needsYou, type Proposal } from '../shared/proposal.ts';
import { DAY_MS } from '../shared/time.ts';

const NEAR_EXPIRY_MS = 2 * 3_600_000;
const NAMED_IN_A_GROUP = 4;
const REMEMBERED_INCIDENTS = 200;

/** One thing worth telling the operator, once. */
export interface News {
  id: string;
  kind: NotificationKind;
  subject: string;
  text: string;
  link: string;
  /** It is news only to someone who was told this. */
  after?: string;
}

export interface DesktopNotice {
  title: string;
  body: string;
  link: string;
}

const ALERT_KINDS: [RegExp, NotificationKind][] = [
  [/drift|misclassification/, 'drift'],
  [/rejected/, 'rejected'],
  [/expired/, 'expired'],
  [/suspended/, 'suspended'],
  [/rolled_back/, 'rolled_back'],
];

const GROUP_LINKS: Partial<Record<NotificationKind, string>> = {
  incident: links.incidents,
  incident_ended: links.incidents,
  proposal: links.inbox,
  expiry: links.inbox,
};

function incidentNews(incident: Incident): News {
  const { id, kind, to, summary } = incident;
  const about = { subject: incidentSubject(incident), link: incidentLink(incident) };
  const opened = `incident:${id}`;
  if (to === null) return { ...about, id: opened, kind: 'incident', text: summary };
  const text = `The incident has ended (${INCIDENT_TITLES[kind].toLowerCase()}).`;
  return { ...about, id: `incident_ended:${id}`, kind: 'incident_ended', text, after: opened };
}

function alertNews({ id, alert_type, subject, message, link }: Alert): News {
  const kind = ALERT_KINDS.find(([pattern]) => pattern.test(alert_type))?.[1] ?? 'other';
  return { id: `alert:${id}`, kind, subject, text: message, link: link ?? links.overview };
}

function proposalNews({ id, subject, summary, expires_at }: Proposal, expiresFrom: number): News[] {
  const news = (kind: NotificationKind, text: string): News => ({
    id: `${kind}:${id}`,
    kind,
    subject,
    text,
    link: links.proposal(id),
  });
  const near = expires_at !== null && Date.parse(expires_at) <= expiresFrom;
  return [
    news('proposal', summary),
    ...(near ? [news('expiry', 'It expires within two hours unless you decide.')] : []),
  ];
}

export interface NewsSources {
  proposals: Proposal[];
  alerts: Alert[];
  incidents: Incident[];
  /** Only the guard lets a proposal expire. */
  guard: boolean;
}

/** Everything that could be told now. */
export function newsOf({ proposals, alerts, incidents, guard }: NewsSources, now: Date): News[] {
  const expiresFrom = guard ? now.getTime() + NEAR_EXPIRY_MS : Number.NEGATIVE_INFINITY;
  const isRecent = ({ to }: Incident): boolean => to === null || now.getTime() - Date.parse(to) < DAY_MS;
  return [
    ...incidents.filter(isRecent).map(incidentNews),
    ...proposals.filter(needsYou).flatMap((proposal) => proposalNews(proposal, expiresFrom)),
    ...alerts.filter(({ alert_type }) => alert_type !== 'incident').map(alertNews),
  ];
}

function noticeFor(kind: NotificationKind, [first, ...others]: News[]): DesktopNotice[] {
  if (!first) return [];
  if (others.length === 0)
    return [
      {
        title: kind === 'proposal' ? `New proposal: ${first.subject}` : first.subject,
        body: first.text,
        link: first.link,
      },
    ];
  const subjects = [...new Set([first, ...others].map((news) => news.subject))];
  const more = subjects.length > NAMED_IN_A_GROUP ? ` and ${subjects.length - NAMED_IN_A_GROUP} more` : '';
  const link = GROUP_LINKS[kind] ?? links.overview;
  return [
    {
      title: `${NOTIFICATION_KINDS[kind]}: ${others.length + 1}`,
      body: subjects.slice(0, NAMED_IN_A_GROUP).join(', ') + more,
      link,
    },
  ];
}

/** At most one notification for each kind, from what has not been told and is not silenced. */
export function noticesFor(news: News[], told: ReadonlySet<string>, silenced: string[]): DesktopNotice[] {
  const fresh = news.filter(
    ({ id, kind, after }) => !told.has(id) && (!after || told.has(after)) && !silenced.includes(kind),
  );
  return [...new Set(fresh.map(({ kind }) => kind))].flatMap((kind) =>
    noticeFor(
      kind,
      fresh.filter((item) => item.kind === kind),
    ),
  );
}

/** What counts as told from now on. An incident may be out of sight while the index is rebuilt, so it is remembered. */
export function toldAfter(news: News[], told: string[]): string[] {
  const standing = new Set(news.map(({ id }) => id));
  const unseen = told.filter((id) => id.startsWith('incident') && !standing.has(id));
  return [...unseen.slice(-REMEMBERED_INCIDENTS), ...standing];
}
