import { Refusal } from '../../shared/reason.ts';
import type {
  CronRow,
  FailureMode,
  RecordKey,
  SkillRow,
  TrackRecord,
  VersionRecord,
} from '../../shared/record.ts';
import { type Window, windowStart } from '../../shared/time.ts';
import { type CronJob, readCronJobs } from '../hermes/cron.ts';
import { isOfUnseenPlugin } from '../hermes/plugin-skills.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { skillFaults } from '../versions/skill-faults.ts';
import { figuresSince } from './figures.ts';
import { flagsOf } from './flags.ts';
import { gateSettings, passes } from './gates.ts';
import { lastUseFinder } from './last-use.ts';
import { versionRecordsOf } from './lineage.ts';
import { skillCallsSince } from './skill-calls.ts';
import { loadLineage } from './skill-versions.ts';
import { median } from './statistics.ts';
import { storedRecord, summariesOf, UNUSED } from './summaries.ts';
import type { Summary } from './summary.ts';

/** A window's first millisecond; 0 for all history. */
export function sinceOf(desk: Desk, window: Window): number {
  return Date.parse(windowStart(window, desk.now())) || 0;
}

function trackRecord(desk: Desk, key: RecordKey, summary: Summary, since: number): TrackRecord {
  const { confidence, recent, failing } = summary;
  return {
    name: key.name,
    ...figuresSince(desk, key, summary.figures, since),
    confidence_score: confidence?.score ?? null,
    confidence_low: confidence?.low ?? null,
    confidence_high: confidence?.high ?? null,
    recent,
    failing,
  };
}

/** What is failing, the worst first; then the most used. */
export function byUrgency(a: TrackRecord, b: TrackRecord): number {
  const rank = (row: TrackRecord): number => (row.failing ? (row.confidence_score ?? 0) : 1);
  return rank(a) - rank(b) || b.use_count - a.use_count || (a.name < b.name ? -1 : 1);
}

interface SkillQuery extends Window {
  /** The skills that have a live reflex. */
  executable?: ReadonlySet<string>;
  only?: string;
}

/** A row for every installed skill, and for every other that history knows. */
export function skillRows(desk: Desk, { executable, only, ...window }: SkillQuery): SkillRow[] {
  const since = sinceOf(desk, window);
  const summaries = summariesOf(desk, 'skill');
  const installed = installedSkills(desk);
  const calls = skillCallsSince(desk, since);
  const lastUseOf = lastUseFinder(desk);
  const faults = skillFaults(desk, installed);
  const { verified } = gateSettings.read(desk);
  const typical_tokens = median([...summaries.values()].flatMap(({ figures }) => figures.avg_tokens ?? []));

  const rowOf = (name: string, skill?: InstalledSkill): SkillRow => {
    const summary = summaries.get(name) ?? UNUSED.summary;
    const { figures, usual_gap_ms, confidence, confirmed } = summary;
    const typed = [...new Set([name, skill?.folder ?? name])].flatMap(
      (spelling) => calls.get(spelling) ?? [],
    );
    const last_loaded_at = lastUseOf(name, skill?.folder);
    const facts = skill && {
      figures,
      last_used_at: last_loaded_at,
      usual_gap_ms,
      typical_tokens,
      skill_bytes: skill.size,
      frontmatter: skill.frontmatter,
    };
    const own = faults.flatMap(({ code, detail, skills }) =>
      skill && skills.includes(skill) ? { code, detail } : [],
    );
    const record = trackRecord(desk, { kind: 'skill', name }, summary, since);
    const earned = passes(confidence, confirmed, verified) ? 'verified' : 'documentation';
    return Object.assign(record, {
      failing: skill ? record.failing : null,
      tier: executable?.has(name) ? 'executable' : earned,
      needs_confirmation: !confirmed && passes(confidence, true, verified),
      description: maskSecrets(skill?.description ?? ''),
      path: skill?.path ?? null,
      by_plugin: !skill && isOfUnseenPlugin(desk.home.path, name),
      last_loaded_at,
      disabled: skill?.disabled ?? false,
      view_count: typed.reduce((sum, { view_count }) => sum + view_count, 0),
      manage_count: typed.reduce((sum, { manage_count }) => sum + manage_count, 0),
      flags: facts ? [...own, ...flagsOf(facts, desk.now())] : [],
    } as const);
  };

  const names = new Set(installed.map((skill) => skill.name));
  const wanted = (name: string): boolean => only === undefined || name === only;
  const gone = [...summaries.keys()].filter((name) => !names.has(name) && wanted(name));
  return desk.store
    .reading(() => [
      ...installed.filter((skill) => wanted(skill.name)).map((skill) => rowOf(skill.name, skill)),
      ...gone.map((name) => rowOf(name)).filter((row) => row.use_count > 0),
    ])
    .sort(byUrgency);
}

export function skillRow(desk: Desk, name: string, executable?: ReadonlySet<string>): SkillRow {
  const [row] = skillRows(desk, { only: name, executable });
  if (!row) throw new Refusal('no_skill', `No skill is called "${name}", in the home or in its history.`);
  return row;
}

/** A row for every cron job, and for every removed one that left runs behind. */
export function cronRows(desk: Desk, window: Window): CronRow[] {
  const since = sinceOf(desk, window);
  const summaries = summariesOf(desk, 'cron');
  const jobs = new Map<string, CronJob>(readCronJobs(desk.home.path).jobs.map((job) => [job.id, job]));
  const rows = [...new Set([...jobs.keys(), ...summaries.keys()])].map((id): CronRow => {
    const job = jobs.get(id);
    return {
      ...trackRecord(desk, { kind: 'cron', name: id }, summaries.get(id) ?? UNUSED.summary, since),
      ...(!job && { failing: null }),
      id,
      name: job?.name ?? id,
      present: job !== undefined,
      enabled: job?.enabled ?? false,
      script_only: job?.no_agent ?? false,
      schedule: job?.schedule || null,
      prompt: maskSecrets(job?.prompt ?? ''),
      skills: job?.skills ?? [],
      hermes_status: job?.last_status ?? null,
    };
  });
  return rows.filter((row) => row.present || row.use_count > 0).sort(byUrgency);
}

/** One skill's figures and failure modes, read from one row. It has no uses if the name is unknown. */
export function skillRecord(
  desk: Desk,
  name: string,
): TrackRecord & { tier: 'verified' | 'documentation'; failure_modes: FailureMode[] } {
  const key: RecordKey = { kind: 'skill', name };
  const { summary, detail } = storedRecord(desk, key);
  const verified = passes(summary.confidence, summary.confirmed, gateSettings.read(desk).verified);
  return {
    ...trackRecord(desk, key, summary, 0),
    tier: verified ? 'verified' : 'documentation',
    failure_modes: detail.modes,
  };
}

/** Oldest first, with the versions recovered from transcripts. */
export function versionRecords(desk: Desk, skill: string): VersionRecord[] {
  return versionRecordsOf(loadLineage(desk, { kind: 'skill', name: skill }));
}
