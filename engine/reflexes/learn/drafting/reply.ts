import { isMap, parseDocument } from 'yaml';
import { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Slot } from '../../../../shared/reflex/slots.ts';
import { MASK } from '../../../text/secrets.ts';
import { slotsWithRules } from '../../match/new-values.ts';
import type { Fault } from '../../program/file/fault.ts';
import { faultsIn } from '../../program/file/faults.ts';
import { type Parsed, parseLocated } from '../../program/file/located.ts';
import type { DraftingSample } from './sample.ts';
import { uncheckedFaults } from './unchecked.ts';

type Fixed = Pick<DraftingSample, 'scope' | 'job'>;

/** The text with what is not the model's to choose: the format, whom and where it serves, and a job's prompt. */
function withScope(text: string, { scope, job }: Fixed): string {
  const document = parseDocument(text, { logLevel: 'silent' });
  if (document.errors.length > 0 || !isMap(document.contents)) return text;
  const requests = job ? [job.prompt] : document.getIn(['when', 'requests']);
  document.set('format', 2);
  document.set('when', document.createNode({ requests, scope }));
  try {
    return document.toString({ lineWidth: 0 });
  } catch {
    // An alias whose anchor stood in what was replaced.
    return text;
  }
}

function* draftFaults(file: ReflexFile): Generator<Fault> {
  yield* faultsIn(file);
  yield* uncheckedFaults(file);
  for (const [index, { args }] of file.steps.entries()) {
    if (JSON.stringify(args).includes(MASK))
      yield { path: ['steps', index], message: `${MASK} stands for a secret, which a reflex cannot hold.` };
  }
}

const withoutTake = ([name, slot]: [string, Slot]): [string, Slot] => [
  name,
  'new_values' in slot && slot.new_values === 'take' ? { ...slot, new_values: undefined } : slot,
];

/** The file in the model's reply. Errors count the lines of `text`. */
export function readDraft(reply: string, fixed: Fixed): Parsed<ReflexFile> & { text: string } {
  const text = withScope(/^```[^\n]*\n(.*?)^```/ms.exec(reply)?.[1] ?? reply, fixed);
  const fields = 'format, name, when, steps and branches';
  const parsed = parseLocated({ noun: 'reflex', fields, schema: ReflexFile, faultsIn: draftFaults }, text);
  if (!parsed.ok) return { ...parsed, text };
  const { when, slots, steps } = parsed.file;
  const file: ReflexFile = {
    ...parsed.file,
    format: 2,
    // Again, since YAML has other ways to say one thing.
    when: { requests: fixed.job ? [fixed.job.prompt] : when.requests, scope: fixed.scope },
    // Only the operator lets a new value, or a step, run unasked.
    slots: slotsWithRules({ slots: Object.fromEntries(Object.entries(slots).map(withoutTake)), steps }),
    steps: steps.map((step) => ({ ...step, confirm: step.confirm || undefined })),
  };
  return { ok: true, file, text };
}
