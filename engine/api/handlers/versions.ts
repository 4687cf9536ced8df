import { requireOperator } from '../../../shared/actor.ts';
import type { Rollback } from '../../../shared/version.ts';
import { versionRecords } from '../../confidence/records.ts';
import { changesInBatch, skillLosses } from '../../jobs/skill-losses.ts';
import { settleReflexes } from '../../reflexes/registry/state.ts';
import { judged } from '../../review/clearly-worse.ts';
import { verifyAudit } from '../../store/audit.ts';
import { auditActions, exportAudit, searchAudit } from '../../store/audit-search.ts';
import type { Desk } from '../../store/desk.ts';
import { diffSnapshots } from '../../versions/diff.ts';
import { currentVersions, historyOf, versionsInBatch } from '../../versions/history.ts';
import { notRestorable } from '../../versions/not-restorable.ts';
import { rollback, rollbackBatch } from '../../versions/rollback.ts';
import { findSubject, getSubject, listSubjects } from '../../versions/subjects.ts';
import { procedures } from '../procedure.ts';

function withLosses(desk: Desk, { versions, notes }: Rollback): Rollback {
  return {
    versions,
    notes: [...skillLosses(desk, changesInBatch(desk, versions[0]?.batch ?? '')), ...notes],
  };
}

export const versions = procedures.versions.router({
  subjects: procedures.versions.subjects.handler(({ context: { desk } }) =>
    currentVersions(desk).map(({ subject_id, at, change }) => ({
      ...getSubject(desk, subject_id),
      at,
      change,
    })),
  ),
  history: procedures.versions.history.handler(({ context: { desk }, input }) => {
    const subject = findSubject(desk, input.subject);
    return { subject, versions: historyOf(desk, subject) };
  }),
  records: procedures.versions.records.handler(({ context: { desk }, input }) => {
    const { id, kind, name, present } = findSubject(desk, input.subject);
    // Transcripts cannot tell two skills of one name apart.
    const hasTwin = listSubjects(desk, 'skill').some(
      (other) => other.name === name && other.id !== id && (other.present || !present),
    );
    if (kind !== 'skill' || hasTwin) return [];
    return versionRecords(desk, name).filter((record) => record.version !== null && judged(record) > 0);
  }),
  diff: procedures.versions.diff.handler(({ context, input }) =>
    diffSnapshots(context.desk, input.before, input.after),
  ),
  notRestorable: procedures.versions.notRestorable.handler(({ context: { desk }, input }) =>
    notRestorable(desk, findSubject(desk, input.subject), input.snapshot),
  ),
  rollback: procedures.versions.rollback.handler(
    ({ context: { desk, actor }, input: { subject, ...request } }) => {
      requireOperator(actor, 'roll back');
      const options = { ...request, alsoCommit: () => settleReflexes(desk) };
      return withLosses(desk, rollback(desk, actor, findSubject(desk, subject), options));
    },
  ),
  batch: procedures.versions.batch.handler(({ context: { desk }, input }) =>
    versionsInBatch(desk, input.batch).map((version) => ({
      ...version,
      name: getSubject(desk, version.subject_id).name,
    })),
  ),
  rollbackBatch: procedures.versions.rollbackBatch.handler(
    ({ context: { desk, actor }, input: { batch, reason } }) => {
      requireOperator(actor, 'roll back');
      return withLosses(
        desk,
        rollbackBatch(desk, actor, batch, { reason, alsoCommit: () => settleReflexes(desk) }),
      );
    },
  ),
  audit: procedures.versions.audit.handler(({ context, input }) => searchAudit(context.desk, input)),
  auditActions: procedures.versions.auditActions.handler(({ context }) => auditActions(context.desk)),
  verifyAudit: procedures.versions.verifyAudit.handler(({ context }) => verifyAudit(context.desk)),
  exportAudit: procedures.versions.exportAudit.handler(
    ({ context: { desk }, input: { format, ...filter } }) => ({
      file_name: `audit-${desk.now().toISOString().slice(0, 10)}.${format}`,
      text: exportAudit(desk, filter, format),
    }),
  ),
});
