import { isDeepStrictEqual } from 'node:util';
import { type Document, isSeq, parseDocument, type YAMLSeq } from 'yaml';
import { type Branch, branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { parseReflex } from '../../program/file/parse.ts';
import { printReflex } from '../../program/file/print.ts';
import { freshName } from '../compiling/counting.ts';
import { isSameStep } from './same-step.ts';

/** A reflex's text, and what it says. */
export interface Written {
  yaml: string;
  file: ReflexFile;
}

/** Each branch with the steps that it runs spelled out. Without `branches`, the steps' checks are the one branch's. */
function spelledOut(file: ReflexFile): (Branch & { run: string[] })[] {
  const own = Object.fromEntries(file.steps.flatMap(({ id, expect }) => (expect ? [[id, expect]] : [])));
  return branchesOf(file).map((branch) => ({
    ...branch,
    run: branch.run ?? file.steps.map(({ id }) => id),
    when: file.branches ? branch.when : own,
  }));
}

/** With the approved file's ids wherever a value is named after a step. */
function renamed<T>(value: T, ids: Map<string, string>): T {
  const text = JSON.stringify(value).replace(
    /(\{\{\s*|"equals":")([\w-]+)(?=\.)/g,
    (_, before: string, id: string) => before + (ids.get(id) ?? id),
  );
  return JSON.parse(text) as T;
}

/** The approved steps with the learned ones that they lack, each after the one that it follows, and the id that each learned step has there. */
function mergedSteps(
  approved: ReflexStep[],
  learned: ReflexStep[],
): { steps: ReflexStep[]; ids: Map<string, string> } {
  const [steps, ids] = [[...approved], new Map<string, string>()];
  let next = 0;
  for (const original of learned) {
    const step = renamed(original, ids);
    let at = steps.findIndex((known, index) => index >= next && isSameStep(known, step));
    if (at < 0) {
      at = next;
      steps.splice(at, 0, {
        ...step,
        id: freshName(step.id, (id) => steps.some((known) => known.id === id)),
      });
    }
    ids.set(original.id, steps[at]?.id ?? '');
    next = at + 1;
  }
  return { steps, ids };
}

function seqAt(document: Document, key: string): YAMLSeq {
  const node = document.get(key);
  if (!isSeq(node)) throw new Error(`The reflex has no list of ${key}.`);
  return node;
}

/** Writes what `merged` adds into the approved text, so that its comments and layout stay. `at` is where its own branches begin. */
function rewritten({ yaml, file }: Written, merged: ReflexFile, at: number): string {
  const [document, printed] = [parseDocument(yaml, { merge: true }), parseDocument(printReflex(merged))];
  const [steps, branches] = [seqAt(document, 'steps'), seqAt(printed, 'branches')];
  for (const [index, { id }] of merged.steps.entries()) {
    const isNew = !file.steps.some((step) => step.id === id);
    if (isNew) steps.items.splice(index, 0, seqAt(printed, 'steps').items[index]);
    const expect = document.getIn(['steps', index, 'expect'], true);
    if (isNew || file.branches || !expect) continue;
    if (printed.hasIn(['branches', at, 'when', id])) printed.setIn(['branches', at, 'when', id], expect);
    document.deleteIn(['steps', index, 'expect']);
  }
  for (const [index, own] of (file.branches ? seqAt(document, 'branches').items : []).entries()) {
    const run = printed.getIn(['branches', index, 'run'], true);
    if (run && !file.branches?.[index]?.run) document.setIn(['branches', index, 'run'], run);
    branches.items[index] = own;
  }
  if (!isDeepStrictEqual(merged.clock, file.clock)) document.set('clock', printed.get('clock'));
  document.set('format', 2);
  document.delete('answer');
  document.set('branches', branches);
  return document.toString({ lineWidth: 0 });
}

/**
 * The approved reflex with some of a learned file's branches after its own, which stay as the operator left them and
 * are tried first. `first` is where the added ones begin. Null where the two do not make one sound file.
 */
export function withBranches(
  approved: Written,
  learned: ReflexFile,
  which: number[],
): (Written & { first: number }) | null {
  const { file } = approved;
  const taken = spelledOut(learned).filter((_, index) => which.includes(index));
  const needed = learned.steps
    .filter(({ id }) => taken.some(({ run }) => run.includes(id)))
    .map((step) => (learned.branches ? step : { ...step, expect: undefined }));
  const { steps, ids } = mergedSteps(file.steps, needed);
  const idOf = (id: string): string => ids.get(id) ?? id;
  const added = taken.map((branch) => ({
    ...renamed(branch, ids),
    run: branch.run.map(idOf),
    when: Object.fromEntries(
      Object.entries(branch.when).map(([id, checks]) => [idOf(id), renamed(checks, ids)]),
    ),
  }));
  const clock = { ...learned.clock, ...file.clock };
  if (Object.entries(learned.clock).some(([name, value]) => !isDeepStrictEqual(clock[name], value)))
    return null;
  // A reflex that only runs steps leaves every run to the model, so nothing after it would be reached.
  const isStepsOnly = !file.branches && file.answer === MODEL;
  const own = spelledOut(file);
  const branches = (isStepsOnly ? [...added, ...own] : [...own, ...added]).map((branch) => ({
    ...branch,
    run: branch.run.length === steps.length ? undefined : branch.run,
  }));
  const yaml = rewritten(
    approved,
    { ...file, format: 2, clock, steps, branches },
    isStepsOnly ? added.length : 0,
  );
  const parsed = parseReflex(yaml);
  return parsed.ok ? { yaml, file: parsed.file, first: isStepsOnly ? 0 : own.length } : null;
}
