import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SkillContext } from '../../shared/contract/inbox.ts';
import { links } from '../../shared/links.ts';
import { percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Loaded, Section } from '../ui/layout.tsx';
import { SectionMarks } from './ProtectButton.tsx';

interface Skill {
  id: string;
  name: string;
}

function Dependants({ context: { cron_jobs, reflexes } }: { context: SkillContext }): ReactNode {
  if (cron_jobs.length + reflexes.length === 0) return <span className="muted">No cron job or reflex</span>;
  return (
    <ul className="plain-list">
      {cron_jobs.map((job) => (
        <li key={job.id}>
          <Link href={links.cronJob(job.id)}>{job.name}</Link> <span className="muted">cron</span>
        </li>
      ))}
      {reflexes.map((reflex) => (
        <li key={reflex.name}>
          <Link href={links.reflex(reflex.name)}>{reflex.name}</Link>{' '}
          <span className="muted">reflex, {reflex.state}</span>
        </li>
      ))}
      {reflexes.length > 0 && (
        <li className="muted small">
          A change to the skill's text suspends its reflexes until you re-approve them.
        </li>
      )}
    </ul>
  );
}

function Marks({ skill, sections }: { skill: Skill; sections: SkillContext['sections'] }): ReactNode {
  if (sections.length === 0) return null;
  return (
    <details open={sections.some((one) => one.protected) || undefined}>
      <summary>
        Protected sections{' '}
        <span className="muted">
          {sections.filter((one) => one.protected).length} of {sections.length}
        </span>
      </summary>
      <SectionMarks skill={skill.id} sections={sections} />
    </details>
  );
}

/** A skill's record, what depends on it, and the sections that the operator has marked. */
export function SkillFacts({ skill }: { skill: Skill }): ReactNode {
  const query = useQuery(api.inbox.skillContext.queryOptions({ input: { id: skill.id } }));
  return (
    <Section title={skill.name} actions={<Link href={links.skill(skill.name)}>Open</Link>}>
      <Loaded query={query}>
        {(context) => (
          <>
            <dl className="facts">
              <dt>Record</dt>
              <dd className="row wrap">
                <Link href={links.episodes({ skill: skill.name, outcome: 'success' })}>
                  {plural(context.successes, 'success', 'successes')}
                </Link>
                <Link href={links.episodes({ skill: skill.name, outcome: 'failure' })}>
                  {plural(context.failures, 'failure')}
                </Link>
              </dd>
              <dt>Confidence</dt>
              <dd>
                {context.confidence_score === null ? 'No judged use yet' : percent(context.confidence_score)}
              </dd>
              {context.failure_mode && (
                <>
                  <dt>Fails with</dt>
                  <dd>{context.failure_mode}</dd>
                </>
              )}
              <dt>Needed by</dt>
              <dd>
                <Dependants context={context} />
              </dd>
            </dl>
            <Marks skill={skill} sections={context.sections} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
