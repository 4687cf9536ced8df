import { requireOperator } from '../../../shared/actor.ts';
import type { Task } from '../../../shared/evaluation.ts';
import { Refusal } from '../../../shared/reason.ts';
import { dailyOpinion, setDailyOpinion, taskToShow } from '../../evaluation/daily-opinion.ts';
import { planDraft } from '../../evaluation/draft-reflex.ts';
import { planEvaluation } from '../../evaluation/evaluate.ts';
import { getEvaluation, resultsOfProposal, resultsOfSkill } from '../../evaluation/evaluations.ts';
import { importEvolved } from '../../evaluation/evolved.ts';
import { planImprovement } from '../../evaluation/improve/improve.ts';
import { cancelTask, getTask, type TaskPlan, startTask, usualBudget } from '../../evaluation/tasks.ts';
import { planOpinion } from '../../evaluation/opinion.ts';
import { gitPatchOf } from '../../evaluation/patch.ts';
import { installedSkill, saveSuite } from '../../evaluation/suites/approved.ts';
import { draftSuite } from '../../evaluation/suites/draft.ts';
import { approveFirstSuite } from '../../evaluation/suites/first.ts';
import { goneCases, removeGoneCases } from '../../evaluation/suites/gone.ts';
import { parseSuite } from '../../evaluation/suites/parse.ts';
import { keepUnsavedSuite, unsavedSuite } from '../../evaluation/suites/unsaved.ts';
import { approvedSuites } from '../../review/suites.ts';
import { openSandbox } from '../../sandbox/sandbox.ts';
import type { Desk } from '../../store/desk.ts';
import { listSubjects } from '../../versions/subjects.ts';
import { procedures } from '../procedure.ts';

async function planOf(desk: Desk, task: Task): Promise<TaskPlan> {
  if (desk.home.sample)
    throw new Refusal('no_model', 'The sample home has no model. Open your own home to use yours.');
  if (task.kind === 'opinion') return planOpinion(desk, task);
  if (task.kind === 'draft') return planDraft(desk, task);
  const plan = task.kind === 'evaluate' ? planEvaluation(desk, task) : planImprovement(desk, task);
  // A machine with no sandbox is told so now, not after the operator has agreed to the cost.
  await (await openSandbox({ folders: [] })).close();
  return plan;
}

const { evaluation: on } = procedures;

export const evaluation = on.router({
  skills: on.skills.handler(({ context }) =>
    listSubjects(context.desk, 'skill').filter(({ present }) => present),
  ),
  suites: on.suites.handler(({ context: { desk }, input }) =>
    approvedSuites(desk, installedSkill(desk, input.skill)),
  ),
  checkSuite: on.checkSuite.handler(({ input }) => {
    const parsed = parseSuite(input.text);
    return parsed.ok ? { cases: parsed.file.cases.length, errors: [] } : { cases: 0, errors: parsed.errors };
  }),
  saveSuite: on.saveSuite.handler(({ context: { desk, actor }, input }) =>
    saveSuite(desk, actor, installedSkill(desk, input.skill), input),
  ),
  approveFirstSuite: on.approveFirstSuite.handler(({ context: { desk, actor }, input }) =>
    approveFirstSuite(desk, actor, input),
  ),
  goneCases: on.goneCases.handler(({ context: { desk }, input }) =>
    goneCases(desk, installedSkill(desk, input.skill)),
  ),
  removeGoneCases: on.removeGoneCases.handler(({ context: { desk, actor }, input }) =>
    removeGoneCases(desk, actor, installedSkill(desk, input.skill)),
  ),
  unsavedSuite: on.unsavedSuite.handler(({ context: { desk }, input }) =>
    unsavedSuite(desk, installedSkill(desk, input.skill).path),
  ),
  keepUnsavedSuite: on.keepUnsavedSuite.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'edit a suite');
    keepUnsavedSuite(desk, installedSkill(desk, input.skill).path, input.file);
  }),
  draftSuite: on.draftSuite.handler(({ context: { desk }, input }) =>
    draftSuite(desk, installedSkill(desk, input.skill), input.episode_id),
  ),

  estimate: on.estimate.handler(async ({ context, input }) => {
    const plan = await planOf(context.desk, input);
    return { ...plan.estimate, budget: usualBudget(plan) };
  }),
  start: on.start.handler(async ({ context: { desk, actor }, input }) =>
    startTask(desk, actor, await planOf(desk, input.task), input),
  ),
  cancel: on.cancel.handler(({ context, input }) => cancelTask(context.desk, input.id)),
  task: on.task.handler(({ context, input }) => getTask(context.desk, input.id)),
  latestTask: on.latestTask.handler(({ context }) => taskToShow(context.desk)),
  dailyOpinion: on.dailyOpinion.handler(({ context }) => dailyOpinion(context.desk)),
  setDailyOpinion: on.setDailyOpinion.handler(({ context: { desk, actor }, input }) =>
    setDailyOpinion(desk, actor, input),
  ),
  get: on.get.handler(({ context, input }) => getEvaluation(context.desk, input.id)),
  ofProposal: on.ofProposal.handler(({ context, input }) => resultsOfProposal(context.desk, input.id)),
  ofSkill: on.ofSkill.handler(({ context: { desk }, input }) =>
    resultsOfSkill(desk, installedSkill(desk, input.skill)),
  ),

  importEvolved: on.importEvolved.handler(({ context: { desk, actor }, input }) =>
    importEvolved(desk, actor, input),
  ),
  patch: on.patch.handler(({ context, input }) => gitPatchOf(context.desk, input.id)),
});
