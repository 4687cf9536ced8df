import type { ChecksAt } from '../../../../shared/contract/reflexes.ts';
import type { Checks } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';

/** All of a file's checks, each set with its place. */
export function placedChecks({ steps, branches = [] }: ReflexFile): { at: ChecksAt; checks: Checks }[] {
  return [
    ...steps.flatMap(({ id, expect }) => (expect ? [{ at: { branch: null, of: id }, checks: expect }] : [])),
    ...branches.flatMap(({ when }, branch) =>
      Object.entries(when ?? {}).map(([of, checks]) => ({ at: { branch, of }, checks })),
    ),
  ];
}

export function checksAt(file: ReflexFile, { branch, of }: ChecksAt): Checks | undefined {
  return placedChecks(file).find(({ at }) => at.branch === branch && at.of === of)?.checks;
}
