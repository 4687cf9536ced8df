import { groupBy } from '../../shared/group-by.ts';
import type { Library, LibrarySkill, LibraryWarning } from '../../shared/library.ts';
import { DAY_MS } from '../../shared/time.ts';
import { lastUseFinder } from '../confidence/last-use.ts';
import { ESSENTIAL_SKILLS } from '../hermes/curator.ts';
import { isOfUnseenPlugin } from '../hermes/plugin-skills.ts';
import { indexLine, skillIndexer } from '../hermes/skill-index.ts';
import { skillsByName } from '../hermes/skill-names.ts';
import {
  CAUSES,
  fileNeeds,
  jobsAmong,
  needInWords,
  type SkillNeed,
  skillNeeds,
  whyUnloadable,
} from '../jobs/skill-needs.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { estimateTokens } from '../review/checks/likeness.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { skillFaults } from '../versions/skill-faults.ts';
import { sourceFinder } from '../versions/skill-source.ts';

function unmetNeeds(desk: Desk, needs: SkillNeed[], byName: Map<string, InstalledSkill[]>): LibraryWarning[] {
  return needs.flatMap((need): LibraryWarning[] => {
    const { name, job, bundle, listed } = need;
    const found = byName.get(name);
    const cause = whyUnloadable(found);
    if (!listed || !cause || (!found && isOfUnseenPlugin(desk.home.path, name))) return [];
    const code = job ? 'job_needs_skill' : 'bundle_needs_skill';
    const id = [code, job?.id, bundle, name].filter(Boolean).join(':');
    const message = `${needInWords(need)}, but ${CAUSES[cause]}.`;
    return [{ id, code, message, skill: found?.[0]?.name ?? null, job: job?.id ?? null }];
  });
}

function recentModelCalls(desk: Desk): number {
  const since = desk.now().getTime() - 30 * DAY_MS;
  return (
    desk.store
      .sql<number>("SELECT total(api_calls) FROM day_totals WHERE kind = 'all' AND name = '' AND at >= ?")
      .pluck()
      .get(since) ?? 0
  );
}

/** The installed skills: where each came from, who needs it, what they cost, and what is wrong among them. */
export function libraryOf(desk: Desk, installed = installedSkills(desk)): Library {
  const home = desk.home.path;
  const [byName, needs, neededIn] = [skillsByName(home, installed), skillNeeds(desk), fileNeeds(desk)];
  const needsOf = groupBy(
    needs.flatMap(({ name, job }) => (byName.get(name) ?? []).map(({ id }) => ({ id, job }))),
    ({ id }) => id,
  );
  const [sourceOf, lastUseOf] = [sourceFinder(desk), lastUseFinder(desk)];
  // A reflex does its skill's work without loading it.
  const reflexPaths = listReflexes(desk).map(({ path }) => path);
  const skills = installed.map((skill): LibrarySkill => {
    const { id, name, path, single_file, disabled } = skill;
    const users = [...(needsOf.get(id) ?? []), ...neededIn(path)];
    const last_used_at = lastUseOf(name, skill.folder);
    const needed =
      users.length > 0 ||
      ESSENTIAL_SKILLS.includes(name) ||
      reflexPaths.some((one) => one.startsWith(`${path}/`));
    return {
      ...{ id, name, path, single_file, disabled, last_used_at },
      description: maskSecrets(skill.description),
      source: sourceOf(skill),
      prompt_tokens: estimateTokens(indexLine(skill)),
      jobs: jobsAmong(users),
      unused: last_used_at === null && !disabled && !needed,
    };
  });
  const used = installed.filter((_, at) => !skills[at]?.unused);
  const indexOf = skillIndexer(home);
  const prompt_tokens = estimateTokens(indexOf(installed));
  const unused_prompt_tokens = prompt_tokens - estimateTokens(indexOf(used));
  // A slip in a skill that somebody else wrote, and that nobody loads, is not the operator's to fix.
  const idle = new Set(skills.flatMap(({ id, unused, source }) => (unused && source !== 'own' ? id : [])));
  const faults = skillFaults(desk, installed, byName)
    .filter(({ code, skills: [first] }) => code !== 'dead_links' || !idle.has(first?.id ?? ''))
    .map(({ code, detail, skills: [first] }) => ({
      id: `${code}:${first?.id}`,
      code,
      message: detail,
      skill: first?.name ?? null,
      job: null,
    }));
  return {
    installed: skills.length,
    unused: skills.length - used.length,
    prompt_tokens,
    unused_prompt_tokens,
    unused_tokens_per_month: unused_prompt_tokens * recentModelCalls(desk),
    warnings: [
      ...new Map([...unmetNeeds(desk, needs, byName), ...faults].map((one) => [one.id, one])).values(),
    ],
    skills,
  };
}
