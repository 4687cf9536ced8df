import type { Taken } from '../../shared/decision.ts';
import { branchesOf } from '../../shared/reflex/branches.ts';
import { approvalsOf } from '../reflexes/registry/approvals.ts';
import type { Desk } from '../store/desk.ts';

/** SQL over a decision's `runs r` and `shadow_runs s`, of which it has at most one. */
export const BRANCH_COLUMNS =
  'coalesce(r.reflex_id, s.reflex_id) AS reflex_id, coalesce(r.hash, s.hash) AS hash, coalesce(r.branch, s.branch) AS branch';

export interface BranchColumns {
  reflex_id: string | null;
  hash: string | null;
  branch: number | null;
}

/** Looks branches up in the version that ran, which may not be today's. Each reflex's versions are read once. */
export function branchFinder(desk: Desk): (columns: BranchColumns) => Taken | null {
  const versions = new Map<string, ReturnType<typeof approvalsOf>>();
  return ({ reflex_id, hash, branch }) => {
    if (reflex_id === null || branch === null) return null;
    const approvals = versions.get(reflex_id) ?? approvalsOf(desk, reflex_id);
    versions.set(reflex_id, approvals);
    const file = approvals.find((approval) => approval.hash === hash)?.file;
    const branches = file ? branchesOf(file) : [];
    const taken = branches[branch];
    return taken
      ? { number: branch + 1, of: branches.length, name: taken.name ?? null, answer: taken.answer }
      : null;
  };
}
