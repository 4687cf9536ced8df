import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Subject } from '../../shared/version.ts';
import { type CronJob, readCronJobs } from '../hermes/cron.ts';
import { SCRIPTS_FOLDER } from '../hermes/layout.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { bundleSlug, type NamedSkill, readBundles, skillsByName } from '../hermes/skill-names.ts';
import type { Desk } from '../store/desk.ts';
import { fileText } from '../text/decode.ts';
import { wasSingleFile } from '../versions/installed.ts';

const RECENT_RUNS = 50;

interface NeedyJob {
  id: string;
  name: string;
  paused: boolean;
}

/** A name by which a job, or a bundle that no job lists, loads a skill. */
export interface SkillNeed {
  name: string;
  job: NeedyJob | null;
  bundle: string | null;
  /** False if the job does not list it, but the model loaded it in a recent run. */
  listed: boolean;
}

const toNeedy = ({ id, name, enabled }: CronJob): NeedyJob => ({
  id,
  name,
  paused: !enabled,
});

/** A paused job will be wanted again; a finished one will not. */
function jobsOf(desk: Desk): CronJob[] {
  return readCronJobs(desk.home.path).jobs.filter(({ state }) => state !== 'completed');
}

function loadedLately(desk: Desk, job: string): string[] {
  return desk.store
    .sql<string>(
      `SELECT DISTINCT skill FROM episode_skills WHERE via = 'skill_view'
       AND episode_id IN (SELECT id FROM episodes WHERE cron_job = ? ORDER BY at DESC LIMIT ${RECENT_RUNS})`,
    )
    .pluck()
    .all(job);
}

export function skillNeeds(desk: Desk): SkillNeed[] {
  const bundles = readBundles(desk.home.path);
  const ofJobs = jobsOf(desk)
    .filter(({ no_agent }) => !no_agent)
    .flatMap((cronJob) => {
      const job = toNeedy(cronJob);
      const listed = cronJob.skills.flatMap((typed): SkillNeed[] => {
        const members = bundles.get(bundleSlug(typed));
        const bundle = members ? bundleSlug(typed) : null;
        return (members ?? [typed]).map((name) => ({ name, job, bundle, listed: true }));
      });
      return [
        ...listed,
        ...loadedLately(desk, job.id).map((name) => ({ name, job, bundle: null, listed: false })),
      ];
    });
  const others = [...bundles].filter(([slug]) => !ofJobs.some(({ bundle }) => bundle === slug));
  return [
    ...ofJobs,
    ...others.flatMap(([bundle, names]) => names.map((name) => ({ name, job: null, bundle, listed: true }))),
  ];
}

function scriptOf(desk: Desk, { script }: CronJob): string {
  if (!script) return '';
  try {
    const file = realpathSync(resolve(desk.home.path, SCRIPTS_FOLDER, script));
    return `${file}\n${fileText(file)}`;
  } catch {
    return '';
  }
}

/** Gives the files in a skill's folder that jobs name by path, in a prompt or a script. An empty path is the folder. */
export function fileNeeds(desk: Desk): (skillPath: string) => { job: NeedyJob; file: string }[] {
  const texts = jobsOf(desk).map((job) => ({
    job: toNeedy(job),
    text: [job.prompt, job.workdir, scriptOf(desk, job)].join('\n').replaceAll('\\', '/'),
  }));
  return (skillPath) =>
    texts.flatMap(({ job, text }) =>
      text
        .split(skillPath)
        .slice(1)
        .filter((after) => !/^\.?[\w-]/.test(after))
        .map((after) => ({ job, file: /^\/([\w./-]*\w)/.exec(after)?.[1] ?? '' })),
    );
}

/** Each job once. */
export function jobsAmong(needs: { job: NeedyJob | null }[]): { id: string; name: string }[] {
  const names = new Map(needs.flatMap(({ job }) => (job ? [[job.id, job.name]] : [])));
  return [...names].map(([id, name]) => ({ id, name }));
}

/** The skill may be gone already. */
export function jobsNeeding(desk: Desk, { id, name, path }: Subject): { id: string; name: string }[] {
  const plugin = pluginOf(desk.home.path, path)?.name ?? null;
  const names = skillsByName(desk.home.path, [{ name, path, plugin, single_file: wasSingleFile(desk, id) }]);
  return jobsAmong([...skillNeeds(desk).filter((need) => names.has(need.name)), ...fileNeeds(desk)(path)]);
}

export type Loadable = NamedSkill & { disabled: boolean };

/** Why Hermes cannot load a skill by a name to which these answer; null if it can. */
export function whyUnloadable([skill, other]: Loadable[] = []): 'missing' | 'ambiguous' | 'disabled' | null {
  if (!skill) return 'missing';
  if (other) return 'ambiguous';
  return skill.disabled ? 'disabled' : null;
}

export const CAUSES = {
  missing: 'no skill has that name',
  ambiguous: 'two skills have that name, so Hermes may load neither',
  disabled: 'that skill is disabled',
};

export const jobInWords = ({ name, paused }: NeedyJob): string =>
  `The ${paused ? 'paused ' : ''}job “${name}”`;

/** “The job “Tides” loads tide-table through the bundle /sea”. */
export function needInWords({ name, job, bundle, listed }: SkillNeed): string {
  if (!job) return `The bundle /${bundle} loads ${name}`;
  if (!listed) return `${jobInWords(job)} has loaded ${name} in its recent runs`;
  return `${jobInWords(job)} loads ${name}${bundle ? ` through the bundle /${bundle}` : ''}`;
}
