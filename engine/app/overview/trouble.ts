import type { Alert } from '../../../shared/alert.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { INCIDENT_TITLES, type Incident } from '../../../shared/job.ts';
import { links } from '../../../shared/links.ts';
import type { LineAction } from '../../../shared/overview.ts';
import { concernsOneSkill, describeProblem, type Problem } from '../../../shared/reason.ts';
import type { Time } from '../../../shared/time.ts';
import { plural } from '../../../shared/words.ts';
import { errorPattern } from '../../outcomes/error-pattern.ts';
import { shortHash } from '../../text/short-hash.ts';
import type { Facts, FailingSkill } from './facts.ts';
import { type Line, line, open, someOf } from './line.ts';

/** Equal for messages that differ only in ids, paths and numbers. */
const modeOf = (message: string): string => shortHash(errorPattern(message, ''));

function problemLine(
  id: string,
  kind: Line['kind'],
  title: string,
  problems: Problem[],
  home: string,
): Line[] {
  const [first] = problems;
  if (!first) return [];
  const evidence = describeProblem(first).replaceAll(`${home}/`, '');
  const parts = problems.map(({ file, message }) => `${shortHash(file)} ${modeOf(message)}`);
  return [line({ id, kind, title, evidence, parts, action: { does: 'show_problems' } })];
}

export function problemLines({ problems, home }: Facts): Line[] {
  const inSkills = problems.filter((problem) => concernsOneSkill(problem, home));
  const others = problems.filter((problem) => !inSkills.includes(problem));
  const broken = `${plural(inSkills.length, 'skill file has', 'skill files have')} a problem.`;
  return [
    ...problemLine(
      'unreadable',
      'unreadable',
      'The desk cannot read everything, so this list may be incomplete.',
      others,
      home,
    ),
    ...problemLine('skill-files', 'upkeep', broken, inSkills, home),
  ];
}

const openIncidents = ({ incidents }: Facts): Incident[] => incidents.filter(({ to }) => to === null);

/** The jobs whose trouble has a line already. */
const jobsInTrouble = (facts: Facts): Set<string> =>
  new Set(openIncidents(facts).flatMap(({ open_jobs }) => open_jobs));

/** The job's own work goes wrong, as against its not being started, answered or delivered. */
const isOfTheWork = ({ kind }: Incident): boolean => ['error', 'script_error', 'blocked'].includes(kind);

export const jobsThatFail = (facts: Facts): Set<string> =>
  new Set(
    openIncidents(facts)
      .filter(isOfTheWork)
      .flatMap(({ open_jobs }) => open_jobs),
  );

/** A skill is part of an incident if it fails only in its jobs, or there and elsewhere with the incident's error. */
function failsWithin({ latest, cause }: FailingSkill, incident: Incident): boolean {
  const within = latest.filter(({ cron_job }) => cron_job !== null && incident.open_jobs.includes(cron_job));
  if (!isOfTheWork(incident) || within.length === 0) return false;
  return within.length === latest.length || errorPattern(cause, '') === errorPattern(incident.cause, '');
}

/** The way back from a bad edit, or a fix that history or the inbox holds. */
function fixFor(skill: string, { alerts, suggestions }: Facts): LineAction | undefined {
  const rollback = alerts.find(
    ({ alert_type, subject }) => alert_type === 'rollback_suggested' && subject === skill,
  );
  if (rollback?.link) return open('Review the rollback', rollback.link);
  const suggestion = suggestions.find((plan) => plan.kind === 'patch_skill' && plan.skill === skill);
  if (suggestion?.act.does === 'open')
    return open(suggestion.action, links.proposal(suggestion.act.proposal));
  return suggestion && { does: 'suggestion', suggestion };
}

function incidentLine(incident: Incident, facts: Facts): Line {
  const { id, kind, summary, cause, open_jobs: jobs, runs, chats, from, episode_id } = incident;
  const [job, another] = jobs;
  const skills = facts.failing.filter((skill) => failsWithin(skill, incident)).map(({ name }) => name);
  const fix = skills
    .map((skill) => fixFor(skill, facts))
    .find((each) => each && !(each.does === 'suggestion' && each.suggestion.improve));
  const link = job && !another ? links.cronJob(job) : links.incidents;
  const saysOk =
    isOfTheWork(incident) && facts.jobs.some((each) => each.hermes_says_ok && jobs.includes(each.id));
  const [headline = summary] = summary.split(`: ${cause.replace(/\.$/, '')}`);
  const evidence = [
    headline !== summary && cause,
    skills.length > 0 && `in the skill ${someOf(skills)}`,
    saysOk && 'Hermes says “ok”',
  ];
  return line({
    id: `incident:${id}`,
    kind: 'incident',
    title: headline === summary ? summary : `${headline}.`,
    link,
    evidence: evidence.filter(Boolean).join(' · ') || null,
    source: episode_id ? { label: 'Latest run', link: links.episode(episode_id) } : null,
    at: from,
    action: fix ?? open(job && !another ? 'Open the job' : 'See the incident', link),
    // More jobs outweigh more runs, which a job that runs often collects at no greater harm.
    stake: jobs.length + Number(chats > 0) + runs / (runs + 1),
    // Lasting longer is what the operator expects of a snoozed incident; spreading, or another cause, is not.
    parts: [
      ...jobs,
      ...(chats > 0 ? ['chats'] : []),
      ...skills.map((skill) => shortHash(skill)),
      // The model says that it is blocked in other words each time.
      kind === 'blocked' ? kind : modeOf(cause),
    ],
  });
}

/** Jobs that stopped at different times for the very same reason have an incident each, and one line. */
function together(alike: Incident[]): Incident[] {
  const [first, ...others] = alike.toSorted((a, b) => a.from.localeCompare(b.from));
  if (!first || others.length === 0) return alike;
  const open_jobs = [...new Set(alike.flatMap((each) => each.open_jobs))];
  const sum = (field: 'runs' | 'chats'): number => alike.reduce((total, each) => total + each[field], 0);
  const names = someOf(
    alike.flatMap(({ jobs, job_names }) => job_names.filter((_, at) => open_jobs.includes(jobs[at] ?? ''))),
  );
  const summary = `${INCIDENT_TITLES[first.kind]} (${names}): ${first.cause}`;
  return [{ ...first, open_jobs, summary, runs: sum('runs'), chats: sum('chats') }];
}

export function incidentLines(facts: Facts): Line[] {
  const causes = groupBy(openIncidents(facts), (each) =>
    isOfTheWork(each) ? each.id : `${each.kind} ${each.cause}`,
  );
  return [...causes.values()].flatMap(together).map((each) => incidentLine(each, facts));
}

/** Jobs with a warning, which is short of an incident. */
export function flakyLines({ jobs }: Facts): Line[] {
  const flaky = jobs.filter(({ warning }) => warning !== null);
  const [first, another] = flaky;
  if (!first) return [];
  return [
    line({
      id: 'flaky',
      kind: 'notice',
      title: `${someOf(flaky.map(({ name }) => name))} ${another ? 'have warnings' : 'has a warning'}.`,
      evidence: another ? `${first.name}: ${first.warning}` : first.warning,
      action: another ? open('See the jobs', links.jobs) : open('Open the job', links.cronJob(first.id)),
      stake: Number.MAX_SAFE_INTEGER,
      parts: flaky.map(({ id }) => id),
    }),
  ];
}

/** What broke and came right again while the operator was away. */
export function endedLines({ incidents }: Facts, since: Time | undefined): Line[] {
  const ended = incidents.filter(({ to }) => since && to && to > since).sort((a, b) => b.runs - a.runs);
  const [worst] = ended;
  if (!worst) return [];
  return [
    line({
      id: 'ended',
      kind: 'notice',
      title: `${plural(ended.length, 'incident has', 'incidents have')} ended since your last visit.`,
      evidence: worst.summary,
      action: open('See incidents', links.incidents),
      parts: ended.map(({ id }) => id),
    }),
  ];
}

/** Skills that fail in the very same episodes share a line. */
export function failingLines(facts: Facts): Line[] {
  const incidents = openIncidents(facts);
  const apart = facts.failing.filter((skill) => !incidents.some((incident) => failsWithin(skill, incident)));
  const groups = groupBy(apart, ({ latest }) => latest.map(({ episode_id }) => episode_id).join());
  return [...groups.values()].flatMap(([skill, ...others]) => {
    if (!skill) return [];
    const { name, failures, at } = skill;
    const alike = others.length > 0 ? ` ${someOf(others.map((other) => other.name))} failed with it.` : '';
    return line({
      id: `skill:${name}`,
      kind: 'failing',
      title: `${name} ${skill.failing}.${alike}`,
      link: links.skill(name),
      evidence: skill.cause || null,
      source: { label: 'Its failures', link: links.episodes({ skill: name, outcome: 'failure' }) },
      at,
      action: fixFor(name, facts) ?? open('Open the skill', links.skill(name)),
      stake: failures,
      size: failures,
      parts: [skill.mode, ...others.map((other) => shortHash(other.name))],
    });
  });
}

/** A job that lacks its skill is trouble before it next runs; the library's other warnings are upkeep. */
export function libraryLines(facts: Facts): Line[] {
  const missing = openIncidents(facts).filter(({ kind }) => kind === 'skill_missing');
  const troubled = new Set(missing.flatMap(({ open_jobs }) => open_jobs));
  const warnings = (facts.library?.warnings ?? []).filter(({ job }) => job === null || !troubled.has(job));
  return [...groupBy(warnings, ({ job }) => (job === null ? 'upkeep' : 'alert') as Line['kind'])].map(
    ([kind, found]) => {
      const [first = '', ...others] = found.map(({ message }) => message);
      return line({
        id: `library:${kind}`,
        kind,
        title:
          others.length > 0
            ? `The skill library has ${found.length} ${kind === 'alert' ? 'gaps that jobs will meet' : 'warnings'}.`
            : first,
        evidence: others.length > 0 ? first : null,
        action: open('See warnings', `${links.skills}?tab=warnings`),
        parts: found.map(({ id }) => shortHash(id)),
      });
    },
  );
}

/** Alerts that the line of waiting changes tells. */
export const EXPIRY_ALERTS = ['proposal_expiring', 'expiry_suggested'];
/** These tell of something that is settled, or that need not be bad. */
const NOTICES = /^(behavior_drift|hermes_changed|proposal_rejected|proposal_expired|(reflex_)?rolled_back)$/;

/** The alerts that no other line tells, one line for each event. */
export function alertLines(facts: Facts): Line[] {
  const told = new Set([
    ...facts.failing.map(({ name }) => links.skill(name)),
    ...[...jobsInTrouble(facts)].map(links.cronJob),
  ]);
  const isRollback = ({ alert_type }: Alert): boolean => alert_type === 'rollback_suggested';
  const about = (alert: Alert): string =>
    isRollback(alert) ? links.skill(alert.subject) : (alert.link ?? alert.id);
  const isOfRecord = (alert: Alert): boolean => isRollback(alert) || alert.alert_type === 'behavior_drift';
  const untold = facts.alerts.filter(
    (alert) =>
      ![...EXPIRY_ALERTS, 'incident'].includes(alert.alert_type) &&
      !(isOfRecord(alert) && told.has(about(alert))),
  );
  const events = groupBy(untold, (alert) => `${isOfRecord(alert) ? '' : alert.alert_type} ${about(alert)}`);
  return [...events.values()].flatMap((group) => {
    const rollback = group.find(isRollback);
    const first = group.find((alert) => !isRollback(alert)) ?? rollback;
    if (!first) return [];
    const action = rollback?.link
      ? open('Review the rollback', rollback.link)
      : first.link && open('Open', first.link);
    return line({
      id: `alert:${first.id}`,
      kind: group.every(({ alert_type }) => NOTICES.test(alert_type)) ? 'notice' : 'alert',
      title: first.message,
      link: first.link,
      at: first.at,
      action: action || { does: 'dismiss' },
      alerts: group.map(({ id }) => id),
      stake: Date.parse(first.at),
    });
  });
}
