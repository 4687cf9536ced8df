import type { SkillContext } from '../../shared/contract/inbox.ts';
import type { Subject } from '../../shared/version.ts';
import { skillRecord } from '../confidence/records.ts';
import { jobsNeeding } from '../jobs/skill-needs.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { listSections } from './protection.ts';

export function skillContext(desk: Desk, skill: Subject): SkillContext {
  const record = skillRecord(desk, skill.name);
  return {
    successes: record.success_count,
    failures: record.failure_count,
    confidence_score: record.confidence_score,
    failure_mode: record.known_failure_modes[0]?.summary ?? null,
    cron_jobs: jobsNeeding(desk, skill),
    reflexes: listReflexes(desk)
      .filter(({ path }) => path.startsWith(`${skill.path}/reflexes/`))
      .map(({ name, state }) => ({ name, state })),
    sections: listSections(desk, skill),
  };
}
