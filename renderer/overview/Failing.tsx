import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { CronRow, SkillRow, Suggestion } from '../../shared/record.ts';
import { confidenceIn, ConfidenceBar, RecentOutcomes } from '../skills/marks.tsx';
import { Rows } from '../ui/Rows.tsx';
import { SuggestionButton } from '../skills/Suggestions.tsx';
import { Badge } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';

function FailingRow({ row, patch }: { row: SkillRow | CronRow; patch?: Suggestion }): ReactNode {
  const cron = 'id' in row;
  const failures = links.episodes({
    ...(cron ? { cron_job: row.id } : { skill: row.name }),
    outcome: 'failure',
  });
  return (
    <>
      <div className="grow">
        <div>
          <Link href={cron ? links.cronJob(row.id) : links.skill(row.name)} className="subject">
            {row.name}
          </Link>{' '}
          {cron && <Badge>cron</Badge>} {row.failing}
          {cron &&
            row.hermes_status === 'ok' &&
            row.recent.at(-1) === 'failure' &&
            ', though Hermes says “ok”'}
          .
        </div>
        <div className="truncate small muted">{row.known_failure_modes[0]?.summary}</div>
      </div>
      {patch && <SuggestionButton suggestion={patch} />}
      <Link href={failures} className="row failing-figures" title="Open its failures">
        <RecentOutcomes outcomes={row.recent} />
        <ConfidenceBar confidence={confidenceIn(row)} failing />
      </Link>
    </>
  );
}

interface Props {
  skills: SkillRow[];
  cron_jobs: CronRow[];
  /** Whether any record has a judged use. */
  judged: boolean;
  /** Each stands in its skill's row. */
  patches: Suggestion[];
}

export function Failing({ skills, cron_jobs, judged, patches }: Props): ReactNode {
  const failing = [...skills, ...cron_jobs];
  return (
    <Section title="Failing" actions={<Link href={links.skills}>All skills</Link>}>
      {failing.length === 0 ? (
        <div className="card row muted">
          <CircleCheck aria-hidden className="good" />
          {judged
            ? 'No skill or cron job is failing.'
            : 'No skill or cron job has a judged use yet. Use Hermes as usual, and their records fill in.'}
        </div>
      ) : (
        <Rows items={failing} itemKey={(row) => ('id' in row ? row.id : (row.path ?? row.name))} most={5}>
          {(row) => (
            <FailingRow
              row={row}
              patch={'id' in row ? undefined : patches.find(({ skill }) => skill === row.name)}
            />
          )}
        </Rows>
      )}
    </Section>
  );
}
