import type { CronRow, Overview, SkillRow } from '../../shared/record.ts';
import { countsByName } from './statistics.ts';

/** What the first screen needs of all the records, which at 500 skills is a small part. */
export function overviewOf(skills: SkillRow[], jobs: CronRow[]): Overview {
  const all = [...skills, ...jobs];
  return {
    failing: { skills: skills.filter((row) => row.failing), cron_jobs: jobs.filter((row) => row.failing) },
    skills: skills.length,
    installed: skills.filter((skill) => skill.path).length,
    cron_jobs: jobs.filter((job) => job.present).length,
    flagged: skills.filter((skill) => skill.failing || skill.flags.length > 0).length,
    flags: countsByName(skills.flatMap(({ flags }) => flags.map(({ code }) => code))),
    used: all.some((row) => row.use_count > 0),
    judged: all.some((row) => row.confidence_score !== null),
  };
}
