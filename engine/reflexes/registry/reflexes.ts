import { resolve } from 'node:path';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexState } from '../../../shared/reflex/file.ts';
import type { Time } from '../../../shared/time.ts';
import type { Desk } from '../../store/desk.ts';
import { readManifest } from '../../versions/snapshots.ts';
import { type Approval, approvalsOf, getApproval } from './approvals.ts';

/** An approved reflex. `file` is what was approved, whatever is on disk. */
export interface Reflex extends Omit<Approval, 'seq' | 'version'> {
  /** Its subject's id. */
  id: string;
  name: string;
  skill: string;
  /** The value of `{{skill_dir}}`. */
  skill_dir: string;
  /** From the home's root. */
  path: string;
  version: number;
  approval: number;
  /** True while the file on disk holds bytes that nobody approved. */
  edited: boolean;
  state: ReflexState;
  state_reason: string;
  state_at: Time;
  suspended_from: ReflexState | null;
}

type Row = Pick<
  Reflex,
  | 'id'
  | 'name'
  | 'skill'
  | 'path'
  | 'version'
  | 'approval'
  | 'state'
  | 'state_reason'
  | 'state_at'
  | 'suspended_from'
> & {
  skill_path: string;
  snapshot: string;
  decided_version: number;
};

function contentHash(desk: Desk, snapshot: string): string | null {
  const [entry] = readManifest(desk, snapshot).values();
  return entry && 'blob' in entry ? entry.blob : null;
}

const FILE_CHANGED = 'Its file changed without approval. Review the change in the inbox, or roll it back.';

/** Fixed rules 1 to 3: after any change to its file a reflex runs nothing, and a disabled one stays so. */
function afterChange(desk: Desk, row: Row, approved: Approval | undefined): Partial<Row> {
  const approval = approved?.seq ?? row.approval;
  if (row.state === 'disabled') return { approval };
  const state_at =
    desk.store
      .sql<{ seen_at: string }>('SELECT seen_at FROM versions WHERE subject_id = ? AND version = ?')
      .get(row.id, row.version)?.seen_at ?? row.state_at;
  if (approved) {
    const state_reason = `Its file is back to the bytes approved as version ${approved.version}.`;
    return { approval, state: 'shadow', state_reason, state_at, suspended_from: null };
  }
  const earlier = row.state_reason === FILE_CHANGED ? row.suspended_from : null;
  const suspended_from = row.state === 'suspended' ? earlier : row.state;
  return { approval, state: 'suspended', state_reason: FILE_CHANGED, state_at, suspended_from };
}

function reflexOf(desk: Desk, stored: Row): Reflex {
  const hash = contentHash(desk, stored.snapshot);
  const changed = stored.version !== stored.decided_version;
  const approved = changed ? approvalsOf(desk, stored.id).findLast((each) => each.hash === hash) : undefined;
  const row = { ...stored, ...(changed && afterChange(desk, stored, approved)) };
  const approval = getApproval(desk, row.approval);
  return {
    ...approval,
    ...row,
    skill_dir: resolve(desk.home.path, row.skill_path),
    edited: hash !== approval.hash,
  };
}

function select(desk: Desk, where: string, ...values: unknown[]): Reflex[] {
  return desk.store
    .sql<Row>(
      `SELECT s.id, s.name, s.path, s.version, s.snapshot, k.name AS skill, k.path AS skill_path,
         r.approval, r.version AS decided_version, r.state, r.state_reason, r.state_at, r.suspended_from
       FROM reflexes r JOIN subjects s ON s.id = r.subject_id JOIN subjects k ON k.id = s.parent
       WHERE s.snapshot IS NOT NULL AND ${where} ORDER BY s.name`,
    )
    .all(...values)
    .map((row) => reflexOf(desk, row));
}

/** Every approved reflex whose file was there at the last scan. It reads the database alone. */
export function listReflexes(desk: Desk): Reflex[] {
  return select(desk, '1');
}

/** Those whose file has a version that their stored state does not yet reflect. */
export function changedReflexes(desk: Desk): Reflex[] {
  return select(desk, 's.version <> r.version');
}

export function reflexesCalled(desk: Desk, name: string): Reflex[] {
  return select(desk, '? IN (s.name, s.id, s.path)', name.replace(/^reflex:/, ''));
}

/** By name, `reflex:NAME`, id or path. */
export function findReflex(desk: Desk, name: string): Reflex {
  const [reflex, other] = reflexesCalled(desk, name);
  if (!reflex)
    throw new Refusal(
      'no_reflex',
      `No approved reflex is called "${name}".`,
      '`reflex-desk reflexes` lists them.',
    );
  if (other)
    throw new Refusal(
      'ambiguous',
      `"${name}" fits two reflexes. Say which: ${reflex.path} or ${other.path}.`,
    );
  return reflex;
}
