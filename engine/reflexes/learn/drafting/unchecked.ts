import { writesFile } from '../../../../shared/hermes/tools.ts';
import { type Branch, branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { Checks } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { templatePieces } from '../../../../shared/reflex/template.ts';
import { isReadOnly } from '../../../steps/effects.ts';
import type { Fault, Path } from '../../program/file/fault.ts';

const holdsEveryLine = (checks: Checks | undefined): boolean =>
  checks?.shapes !== undefined || checks?.empty === true;

/** The outputs that an answer passes on, if it says nothing else. */
function passedOn(answer: string): string[] {
  const pieces = templatePieces(answer).filter((piece) => 'name' in piece || piece.text.trim() !== '');
  const ids = pieces.flatMap((piece) => ('name' in piece && /^(.+)\.output$/.exec(piece.name)?.[1]) || []);
  return ids.length === pieces.length ? ids : [];
}

function* branchFaults(file: ReflexFile, branch: Branch, at: Path): Generator<Fault> {
  const checksOf = (id: string): Checks | undefined =>
    Object.hasOwn(branch.when, id) ? branch.when[id] : undefined;
  const inputs = Object.keys(branch.when).filter((name) => !file.steps.some(({ id }) => id === name));
  const unchecked = inputs.filter((name) => !holdsEveryLine(checksOf(name)));
  const remedy = (id: string): string => `the output of "${id}", which has neither shapes nor "empty: true".`;
  for (const step of file.steps.filter(({ id }) => branch.run?.includes(id) ?? true)) {
    const [look] = unchecked;
    if (look && !isReadOnly(step))
      yield { path: at, message: `Step "${step.id}" may change something, and follows ${remedy(look)}` };
    // A file's writing gives only a receipt. Any command may look, whatever else it does.
    if (!writesFile(step) && !holdsEveryLine(step.expect) && !holdsEveryLine(checksOf(step.id)))
      unchecked.push(step.id);
  }
  for (const key of ['answer', 'or'] as const) {
    const answer = branch[key] ?? MODEL;
    const hidden = answer !== MODEL && unchecked.find((id) => !passedOn(answer).includes(id));
    if (hidden) yield { path: [...at, key], message: `This answer rests on ${remedy(hidden)}` };
  }
}

/** Where a file acts on, or vouches for, an output that it does not check. A program that the desk cannot see into may do either. */
export function* uncheckedFaults(file: ReflexFile): Generator<Fault> {
  for (const [index, branch] of branchesOf(file).entries())
    yield* branchFaults(file, branch, file.branches ? ['branches', index] : []);
}
