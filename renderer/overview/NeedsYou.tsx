import { useMutation, useQuery } from '@tanstack/react-query';
import { TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Alert } from '../../shared/alert.ts';
import { links } from '../../shared/links.ts';
import type { Overview } from '../../shared/record.ts';
import { api } from '../api.ts';
import { FLAG_NAMES } from '../skills/marks.tsx';
import { Rows } from '../ui/Rows.tsx';
import { Button } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import { Section, Stat } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';

const isRemedy = (alert: Alert): boolean => alert.alert_type === 'rollback_suggested';

/** A drift and the rollback that is suggested for it are one event; so are like alerts about the same episodes. */
function follows(alert: Alert, lead: Alert): boolean {
  if (isRemedy(alert)) return lead.alert_type === 'behavior_drift' && lead.subject === alert.subject;
  return alert.alert_type === 'consecutive_misclassification' && alert.link === lead.link;
}

/** The alerts about one event, the one that tells it first. */
type Group = [Alert, ...Alert[]];

function grouped(alerts: Alert[]): Group[] {
  const groups: Group[] = [];
  for (const alert of alerts.toSorted((a, b) => Number(isRemedy(a)) - Number(isRemedy(b)))) {
    const group = groups.find(([lead]) => follows(alert, lead));
    if (group) group.push(alert);
    else groups.push([alert]);
  }
  return groups;
}

function AlertRow({ group }: { group: Group }): ReactNode {
  const [alert, ...others] = group;
  const remedy = others.find(isRemedy);
  const dismiss = useMutation(api.app.dismissAlert.mutationOptions());
  return (
    <>
      <TriangleAlert aria-hidden className="warn" />
      <div className="grow">
        {alert.link ? (
          <Link href={alert.link} className="alert-link">
            <Prose text={alert.message} />
          </Link>
        ) : (
          <Prose text={alert.message} />
        )}{' '}
        {remedy?.link && (
          <Link href={remedy.link} className="evidence-link">
            Review the rollback
          </Link>
        )}
      </div>
      <span className="muted small">
        <When at={alert.at} />
      </span>
      <Button
        variant="quiet"
        icon={X}
        aria-label={`Dismiss the alert about ${alert.subject}`}
        onClick={() => group.forEach(({ id }) => dismiss.mutate({ id }))}
      />
    </>
  );
}

function flagsInWords({ failing, flags }: Overview): string {
  const counts = Object.entries(FLAG_NAMES).map(
    ([code, words]) => [flags.find(({ name }) => name === code)?.count ?? 0, words] as const,
  );
  return [[failing.skills.length, 'failing'] as const, ...counts]
    .flatMap(([times, words]) => (times > 0 ? `${times} ${words}` : []))
    .join(', ');
}

export function NeedsYou({ overview }: { overview: Overview }): ReactNode {
  const { data: inbox } = useQuery(api.inbox.counts.queryOptions());
  const { data: alerts = [] } = useQuery(api.app.alerts.queryOptions());
  const { data: questions } = useQuery(api.outcomes.questions.queryOptions());
  return (
    <Section title="Needs you">
      <div className="stats">
        <Stat
          label="Changes to review"
          value={count(inbox ? inbox.skill + inbox.memory : null)}
          note="to skills and memory"
          link={links.inboxOf(inbox?.memory ? 'all' : 'skill')}
        />
        <Stat
          label="Reflexes to review"
          value={count(inbox?.reflex ?? null)}
          note="from repeated successes"
          link={links.inboxOf('reflex')}
        />
        <Stat
          label="Episodes to judge"
          value={count(questions?.length ?? null)}
          note="your verdict matters most"
          link={links.questions}
        />
        <Stat
          label="Flagged skills"
          value={count(overview.flagged)}
          note={flagsInWords(overview) || `of ${count(overview.skills)}`}
          link={`${links.skills}?tab=flagged`}
        />
      </div>
      {alerts.length > 0 && (
        <Rows items={grouped(alerts)} itemKey={([alert]) => alert.id} most={3}>
          {(group) => <AlertRow group={group} />}
        </Rows>
      )}
    </Section>
  );
}
