import type { FileEdit } from '../../../../shared/contract/reflexes.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { writtenRule } from '../../../../shared/reflex/slots.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { checksAt } from './checks-at.ts';
import { editChecks } from './edit-checks.ts';
import { requireReflex } from './parse.ts';
import { relocated } from './relocate.ts';
import { rewritten } from './rewrite.ts';

function stepCalled({ steps }: ReflexFile, id: string): ReflexStep {
  const step = steps.find((each) => each.id === id);
  if (!step) throw new Refusal('no_step', `There is no step "${id}".`);
  return step;
}

/** Each branch that runs the step ends before it, in the model. Steps that no branch runs any more are dropped. */
function handOverAt(data: ReflexFile, id: string): void {
  const all = data.steps.map((step) => step.id);
  const cut = all.slice(data.steps.indexOf(stepCalled(data, id)));
  for (const branch of data.branches ?? []) {
    if (!(branch.run ?? all).includes(id)) continue;
    branch.run &&= branch.run.filter((each) => !cut.includes(each));
    branch.when &&= Object.fromEntries(Object.entries(branch.when).filter(([of]) => !cut.includes(of)));
    Object.assign(branch, { answer: MODEL, or: undefined });
  }
  const stillRun = data.branches?.flatMap(({ run }) => run ?? []) ?? [];
  data.steps = data.steps.filter((step) => !cut.includes(step.id) || stillRun.includes(step.id));
  if (!data.branches) data.answer = MODEL;
  if (!cut.some((each) => stillRun.includes(each))) return;
  for (const branch of data.branches ?? []) branch.run ??= all.filter((each) => !cut.includes(each));
}

/** Keeps what its slots mean: in format 2, `take` is always the operator's choice. */
function toFormat2(data: ReflexFile): void {
  for (const slot of Object.values(data.slots ?? {})) {
    if (slot.type === 'text' && slot.new_values) slot.new_values = writtenRule(slot, data.format);
  }
  data.format = 2;
}

/** `data` is the file as written, without the defaults that `file` has filled in. */
function apply(data: ReflexFile, file: ReflexFile, edit: FileEdit, lostFolder?: string): void {
  if ('cwd' in edit) {
    data.when.scope = { ...(data.when.scope ?? file.when.scope), cwd: edit.cwd };
    for (const { id, args } of relocated(file, edit.cwd, lostFolder).steps) stepCalled(data, id).args = args;
  } else if ('step' in edit) stepCalled(data, edit.step).confirm = edit.confirm;
  else if ('slot' in edit) {
    const slot = data.slots?.[edit.slot];
    if (!slot || slot.type === 'date' || slot.type === 'choice')
      throw new Refusal('no_slot', `There is no slot "${edit.slot}" that can meet a new value.`);
    if (edit.new_values === 'take') toFormat2(data);
    slot.new_values = edit.new_values;
  } else if ('hand_over_at' in edit) handOverAt(data, edit.hand_over_at);
  else if ('swap_answer' in edit) {
    const branch = data.branches?.[edit.swap_answer];
    if (branch?.or === undefined)
      throw new Refusal('no_choice', `Branch ${edit.swap_answer + 1} has no other answer.`);
    [branch.answer, branch.or] = [branch.or, branch.answer];
  } else {
    const checks = checksAt(data, edit.at);
    if (!checks) throw new Refusal('no_checks', `There are no such checks of "${edit.at.of}".`);
    editChecks(checks, edit);
    toFormat2(data);
  }
}

/** Makes one of the review's decisions in a reflex's text, keeping its comments and layout. */
export function editReflex(text: string, edit: FileEdit, lostFolder?: string): string {
  const file = requireReflex(text, 'The reflex');
  const edited = rewritten<ReflexFile>(text, (data) => apply(data, file, edit, lostFolder));
  requireReflex(edited, 'The reflex');
  return edited;
}
