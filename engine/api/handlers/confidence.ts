import { requireOperator } from '../../../shared/actor.ts';
import { Refusal } from '../../../shared/reason.ts';
import {
  executableSkills,
  exportCard,
  exportRecords,
  skillsIn,
  skillsWithSessions,
} from '../../app/record-reports.ts';
import { recordDetail } from '../../confidence/detail.ts';
import { NO_FIGURES } from '../../confidence/figures.ts';
import { gateChoices, gateSettings } from '../../confidence/gates.ts';
import { skillRecord, skillRow, skillRows, versionRecords } from '../../confidence/records.ts';
import { versionChange } from '../../confidence/skill-versions.ts';
import { trendOf } from '../../confidence/trends.ts';
import { jobNames } from '../../episodes/job-names.ts';
import { jobRecords } from '../../jobs/track-records.ts';
import { procedures } from '../procedure.ts';
import { actOn, proposeKnownFailure, suggestionPlans, waitingChanges } from '../../review/suggestions.ts';

const { confidence: on } = procedures;

export const confidence = on.router({
  insights: on.insights.handler(({ context: { desk }, input }) => ({
    skills: skillsWithSessions(desk, input),
    cron_jobs: jobRecords(desk, input),
    suggestions: suggestionPlans(desk),
  })),
  records: on.records.handler(({ context: { desk }, input }) => ({ skills: skillsIn(desk, input) })),
  jobRecords: on.jobRecords.handler(({ context, input }) => jobRecords(context.desk, input)),
  suggestions: on.suggestions.handler(({ context }) => suggestionPlans(context.desk)),
  skill: on.skill.handler(({ context: { desk }, input: { name, days } }) => {
    const skill = skillRow(desk, name, executableSkills(desk));
    const waiting = waitingChanges(desk, name);
    return {
      ...recordDetail(desk, { kind: 'skill', name }, waiting),
      skill,
      waiting,
      suggestions: suggestionPlans(desk).filter((plan) => plan.skill === name),
      in_window: days ? (skillRows(desk, { days, only: name })[0] ?? NO_FIGURES) : skill,
    };
  }),
  cronJob: on.cronJob.handler(({ context: { desk }, input: { id } }) => {
    const job = jobRecords(desk, {}).find((row) => row.id === id);
    if (!job)
      throw new Refusal('no_cron_job', `No cron job has the id "${id}", in the home or in its history.`);
    const waiting = job.skills.flatMap((skill) => waitingChanges(desk, skill));
    return { ...recordDetail(desk, { kind: 'cron', name: id }, waiting), job };
  }),
  versions: on.versions.handler(({ context, input }) => versionRecords(context.desk, input.skill)),
  versionChange: on.versionChange.handler(({ context, input }) =>
    versionChange(context.desk, input.skill, input.label),
  ),
  trend: on.trend.handler(({ context: { desk }, input }) => trendOf(desk, input, () => jobNames(desk))),
  actOn: on.actOn.handler(({ context: { desk, actor }, input }) => ({
    proposal_id: actOn(desk, actor, input.suggestion),
  })),
  proposeRecovery: on.proposeRecovery.handler(({ context: { desk, actor }, input }) => {
    const mode = skillRecord(desk, input.skill).failure_modes.find(({ id }) => id === input.mode);
    if (!mode) throw new Refusal('no_mode', `${input.skill} no longer has that failure mode.`);
    return { proposal_id: proposeKnownFailure(desk, actor, input.skill, mode) };
  }),
  exportRecords: on.exportRecords.handler(({ context, input }) => exportRecords(context.desk, input)),
  card: on.card.handler(({ context, input }) => exportCard(context.desk, input.skill, input.format)),
  gates: on.gates.handler(({ context }) => {
    const thresholds = gateSettings.read(context.desk);
    return { thresholds, choices: gateChoices(thresholds) };
  }),
  setGates: on.setGates.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'change a gate');
    return gateSettings.change(desk, actor, input);
  }),
});
