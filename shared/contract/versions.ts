import { oc } from '@orpc/contract';
import { z } from 'zod';
import { AuditCheck, AuditEntry, AuditFilter } from '../audit.ts';
import { VersionRecord } from '../record.ts';
import { Time } from '../time.ts';
import { FileDiff, Rollback, Subject, Version } from '../version.ts';

/** A name, a path or an id; `reflex:NAME` and `skill:NAME` pick a kind. */
const subject = z.string().min(1);
const reason = z.string().trim().min(1);
const snapshot = z.string().nullable();
const number = z.int().min(1);

export const versions = {
  /** Deleted ones included, the latest change first. */
  subjects: oc.output(z.array(Subject.extend({ at: Time, change: Version.shape.change }))),
  history: oc.input(z.object({ subject })).output(z.object({ subject: Subject, versions: z.array(Version) })),
  /** How the uses of a skill went, for each of its versions that has a judged one. */
  records: oc.input(z.object({ subject })).output(z.array(VersionRecord)),
  diff: oc.input(z.object({ before: snapshot, after: snapshot })).output(z.array(FileDiff)),
  /** A sentence for each file that going back to this snapshot would not bring back. */
  notRestorable: oc.input(z.object({ subject, snapshot })).output(z.array(z.string())),
  rollback: oc
    .input(z.object({ subject, to: number.optional(), expect: number.optional(), reason }))
    .output(Rollback),
  batch: oc.input(z.object({ batch: z.string() })).output(z.array(Version.extend({ name: z.string() }))),
  rollbackBatch: oc.input(z.object({ batch: z.string(), reason })).output(Rollback),
  /** Newest first; `before` is a `seq`. */
  audit: oc
    .input(AuditFilter.extend({ before: number.optional(), limit: number.optional() }))
    .output(z.array(AuditEntry)),
  auditActions: oc.output(z.array(z.string())),
  verifyAudit: oc.output(AuditCheck),
  exportAudit: oc
    .input(AuditFilter.extend({ format: z.enum(['csv', 'jsonl']) }))
    .output(z.object({ file_name: z.string(), text: z.string() })),
};
