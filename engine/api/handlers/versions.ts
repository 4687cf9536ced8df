import { requireOperator } from '../../../shared/actor.ts';
import { versionRecords } from '../../confidence/records.ts';
import { settleReflexes } from '../../reflexes/registry/state.ts';
import { judged } from '../../review/clearly-worse.ts';
import { verifyAudit } from '../../store/audit.ts';
import { auditActions, exportAudit, searchAudit } from '../../store/audit-search.ts';
import { diffSnapshots } from '../../versions/diff.ts';
import { currentVersions, historyOf, versionsInBatch } from '../../versions/history.ts';
import { notRestorable } from '../../versions/not-restorable.ts';
import { rollback, rollbackBatch } from '../../versions/rollback.ts';
import { findSubject, getSubject, listSubjects } from '../../versions/subjects.ts';
import { api } from '../procedure.ts';

export const versions = api.versions.router({
  subjects: api.versions.subjects.handler(({ context: { desk } }) =>
    currentVersions(desk).map(({ subject_id, at, change }) => ({
      ...getSubject(desk, subject_id),
      at,
      change,
    })),
  ),
  history: api.versions.history.handler(({ context: { desk }, input }) => {
    const subject = findSubject(desk, input.subject);
    return { subject, versions: historyOf(desk, subject) };
  }),
  records: api.versions.records.handler(({ context: { desk }, input }) => {
    const { id, kind, name, present } = findSubject(desk, input.subject);
    // Transcripts cannot tell two skills of one name apart.
    const hasTwin = listSubjects(desk, 'skill').some(
      (other) => other.name === name && other.id !== id && (other.present || !present),
    );
    if (kind !== 'skill' || hasTwin) return [];
    return versionRecords(desk, name).filter((record) => record.version !== null && judged(record) > 0);
  }),
  diff: api.versions.diff.handler(({ context, input }) =>
    diffSnapshots(context.desk, input.before, input.after),
  ),
  notRestorable: api.versions.notRestorable.handler(({ context: { desk }, input }) =>
    notRestorable(desk, findSubject(desk, input.subject), input.snapshot),
  ),
  rollback: api.versions.rollback.handler(({ context: { desk, actor }, input: { subject, ...request } }) => {
    requireOperator(actor, 'roll back');
    return rollback(desk, actor, findSubject(desk, subject), {
      ...request,
      alsoCommit: () => settleReflexes(desk),
    });
  }),
  batch: api.versions.batch.handler(({ context: { desk }, input }) =>
    versionsInBatch(desk, input.batch).map((version) => ({
      ...version,
      name: getSubject(desk, version.subject_id).name,
    })),
  ),
  rollbackBatch: api.versions.rollbackBatch.handler(
    ({ context: { desk, actor }, input: { batch, reason } }) => {
      requireOperator(actor, 'roll back');
      return rollbackBatch(desk, actor, batch, { reason, alsoCommit: () => settleReflexes(desk) });
    },
  ),
  audit: api.versions.audit.handler(({ context, input }) => searchAudit(context.desk, input)),
  auditActions: api.versions.auditActions.handler(({ context }) => auditActions(context.desk)),
  verifyAudit: api.versions.verifyAudit.handler(({ context }) => verifyAudit(context.desk)),
  exportAudit: api.versions.exportAudit.handler(({ context: { desk }, input: { format, ...filter } }) => ({
    file_name: `audit-${desk.now().toISOString().slice(0, 10)}.${format}`,
    text: exportAudit(desk, filter, format),
  })),
});
