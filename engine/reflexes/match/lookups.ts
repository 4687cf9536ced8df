import { branchesOf, MODEL } from '../../../shared/reflex/branches.ts';
import { type Checks, countedShape } from '../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../shared/reflex/steps.ts';
import { placeholdersIn } from '../../../shared/reflex/template.ts';
import { effectsOf, isReadOnly } from '../../steps/effects.ts';
import { onlyLooks } from '../../steps/role.ts';

/** What may stand before and after a whole field: the line's end, a separator, a key, or the next column's value. */
const BEFORE = /(^|[,;|] ?|[:=] ?|\}\} |\[\] )["']?$/;
const AFTER = /^["']?($| ?[,;|]| \{\{)/;
/** A shape has one space for a tab or for padding, so a table shows only in the values that open its line. */
const FIRST_COLUMNS = /^(\{\{\w+\}\} )+$/;

function holdsAsField(checks: Checks | undefined, slot: string): boolean {
  return (checks?.shapes ?? []).map(countedShape).some(({ line, min }) => {
    const [before = '', after] = line.split(`{{${slot}}}`);
    if (min === 0 || after === undefined) return false;
    return (
      (BEFORE.test(before) && AFTER.test(after)) || (FIRST_COLUMNS.test(before) && after.startsWith(' '))
    );
  });
}

/** A program that the desk cannot see into may only repeat its argument, unless it gives what a later step needs. */
function findsOut(step: ReflexStep, later: ReflexStep[]): boolean {
  const needed = placeholdersIn(JSON.stringify(later.map(({ args }) => args)));
  const reads = isReadOnly(step) && effectsOf(step).some(({ kind }) => kind === 'reads');
  return effectsOf(step).length > 0 && (reads || needed.some((name) => name.startsWith(`${step.id}.`)));
}

/**
 * The step that vouches for a slot's value: it only looks, it comes before the first write, and its checks accept no
 * output that lacks the value as a whole field. Where the value is no real one, the run ends there.
 */
export function lookupFor(
  { steps = [], branches }: Partial<Pick<ReflexFile, 'steps' | 'branches'>>,
  slot: string,
): string | undefined {
  const firstWrite = steps.findIndex((step) => !onlyLooks(step));
  const ways = branchesOf({ branches, answer: MODEL });
  return steps
    .slice(0, Math.max(0, firstWrite))
    .find(
      (step, index) =>
        findsOut(step, steps.slice(index + 1)) &&
        ways.every(
          ({ run, when }) =>
            (run?.includes(step.id) ?? true) &&
            (holdsAsField(step.expect, slot) || holdsAsField(when[step.id], slot)),
        ),
    )?.id;
}
