import { isMap, isSeq, parseDocument } from 'yaml';
import type { FileEdit } from '../../../../shared/contract/reflexes.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { requireReflex } from './parse.ts';
import { relocated } from './relocate.ts';

/** Makes one of the review's decisions in a reflex's text, keeping her comments. */
export function editReflex(text: string, edit: FileEdit, lostFolder?: string): string {
  const file = requireReflex(text, 'The reflex');
  const document = parseDocument(text, { merge: true });
  const indexOf = (id: string): number => {
    const index = file.steps.findIndex((step) => step.id === id);
    if (index < 0) throw new Refusal('no_step', `There is no step "${id}".`);
    return index;
  };
  if ('cwd' in edit) {
    if (isMap(document.getIn(['when', 'scope']))) document.setIn(['when', 'scope', 'cwd'], edit.cwd);
    else document.setIn(['when', 'scope'], document.createNode({ ...file.when.scope, cwd: edit.cwd }));
    for (const [index, { args }] of relocated(file, edit.cwd, lostFolder).steps.entries()) {
      for (const [key, value] of Object.entries(args)) {
        if (value !== file.steps[index]?.args[key]) document.setIn(['steps', index, 'args', key], value);
      }
    }
  } else if ('step' in edit) document.setIn(['steps', indexOf(edit.step), 'confirm'], edit.confirm);
  else if ('slot' in edit) {
    if (file.slots[edit.slot]?.type !== 'text')
      throw new Refusal('no_slot', `There is no text slot "${edit.slot}".`);
    document.setIn(['slots', edit.slot, 'new_values'], edit.new_values);
  } else {
    const steps = document.get('steps');
    if (isSeq(steps)) steps.items.splice(indexOf(edit.hand_over_at));
    document.set('answer', 'model');
  }
  const edited = document.toString({ lineWidth: 0 });
  requireReflex(edited, 'The reflex');
  return edited;
}
