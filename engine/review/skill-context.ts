import { posix } from 'node:path';
import type { SkillContext } from '../../shared/contract/inbox.ts';
import type { Subject } from '../../shared/version.ts';
import { skillRecord } from '../confidence/records.ts';
import { readCronJobs } from '../hermes/cron.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { listSections } from './protection.ts';

/** Jobs that name the skill, in any of the ways Hermes takes, or whose runs have loaded it. */
function cronJobsUsing(desk: Desk, skill: Subject): SkillContext['cron_jobs'] {
  const names = [skill.name, posix.basename(skill.path), skill.path.replace(/^skills\//, '')];
  const loadedBy = desk.store
    .sql<string>(
      `SELECT DISTINCT cron_job FROM episodes WHERE cron_job IS NOT NULL
       AND id IN (SELECT episode_id FROM episode_skills WHERE skill = ? AND via <> 'cron' LIMIT 2000)`,
    )
    .pluck()
    .all(skill.name);
  return readCronJobs(desk.home.path)
    .jobs.filter((job) => job.skills.some((name) => names.includes(name)) || loadedBy.includes(job.id))
    .map(({ id, name }) => ({ id, name: name || id }));
}

export function skillContext(desk: Desk, skill: Subject): SkillContext {
  const record = skillRecord(desk, skill.name);
  return {
    successes: record.success_count,
    failures: record.failure_count,
    confidence_score: record.confidence_score,
    failure_mode: record.known_failure_modes[0]?.summary ?? null,
    cron_jobs: cronJobsUsing(desk, skill),
    reflexes: listReflexes(desk)
      .filter(({ path }) => path.startsWith(`${skill.path}/reflexes/`))
      .map(({ name, state }) => ({ name, state })),
    sections: listSections(desk, skill),
  };
}
