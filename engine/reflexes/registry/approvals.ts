import { type Actor, actorLabel, requireOperator } from '../../../shared/actor.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Time } from '../../../shared/time.ts';
import type { Desk } from '../../store/desk.ts';
import { sha256 } from '../../versions/snapshots.ts';

/** What an approval depends on besides the file, each with the SHA-256 of its content. */
export type Binding = Record<string, string>;

export interface Approval {
  seq: number;
  /** The file's version when it was approved. */
  version: number;
  /** SHA-256 of the approved text. */
  hash: string;
  file: ReflexFile;
  binding: Binding;
  approved_by: string;
  approved_at: Time;
  been_live: boolean;
}

type Row = Omit<Approval, 'file' | 'binding' | 'been_live'> & {
  file: string;
  binding: string;
  been_live: number;
};

function select(desk: Desk, where: string, value: unknown): Approval[] {
  return desk.store
    .sql<Row>(
      `SELECT seq, version, hash, file, binding, approved_by, approved_at, been_live
       FROM reflex_approvals WHERE ${where} ORDER BY seq`,
    )
    .all(value)
    .map((row) => ({
      ...row,
      file: JSON.parse(row.file) as ReflexFile,
      binding: JSON.parse(row.binding) as Binding,
      been_live: row.been_live === 1,
    }));
}

/** Oldest first. */
export function approvalsOf(desk: Desk, subjectId: string): Approval[] {
  return select(desk, 'subject_id = ?', subjectId);
}

export function getApproval(desk: Desk, seq: number): Approval {
  return select(desk, 'seq = ?', seq)[0] as Approval;
}

/** Whether a human ever approved exactly this text for this reflex. */
export function isApprovedText(desk: Desk, subjectId: string, text: string): boolean {
  return approvalsOf(desk, subjectId).some(({ hash }) => hash === sha256(text));
}

/** Returns the approval's `seq`. Call it inside the transaction that audits it. */
export function addApproval(
  desk: Desk,
  actor: Actor,
  subjectId: string,
  { version, hash, file, binding, been_live }: Omit<Approval, 'seq' | 'approved_by' | 'approved_at'>,
): number {
  requireOperator(actor, 'approve a reflex');
  const values = [JSON.stringify(file), JSON.stringify(binding), actorLabel(actor), desk.now().toISOString()];
  const { lastInsertRowid } = desk.store
    .sql('INSERT INTO reflex_approvals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(subjectId, version, hash, ...values, Number(been_live));
  return Number(lastInsertRowid);
}
