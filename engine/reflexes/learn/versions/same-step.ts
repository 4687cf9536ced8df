import { isDeepStrictEqual } from 'node:util';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { sameWork, workOf } from '../../../steps/work.ts';

/** Whether two files' steps do the same, whatever their ids, timeouts and spelling. */
export function isSameStep(a: ReflexStep, b: ReflexStep): boolean {
  if (a.tool === b.tool && isDeepStrictEqual(a.args, b.args)) return true;
  const [first, second] = [workOf(a), workOf(b)];
  return (
    first.length > 0 &&
    first.length === second.length &&
    first.every((work, at) => second[at] !== undefined && sameWork(work, second[at]))
  );
}
