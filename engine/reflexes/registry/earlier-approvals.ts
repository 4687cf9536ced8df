import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { THE_DESK } from '../../../shared/actor.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';
import { type Approval, approvalsOf } from './approvals.ts';
import { boundScripts, saveBinding } from './binding.ts';
import { listReflexes, type Reflex } from './reflexes.ts';

const DONE = 'dependencies_bound';

function extend(desk: Desk, { id, name, skill, skill_dir }: Reflex, approval: Approval): void {
  const isUnchanged = (path: string): boolean =>
    statSync(resolve(skill_dir, path)).mtimeMs <= Date.parse(approval.approved_at);
  const contents = new Map<string, Buffer>();
  for (const { path, content, indirect } of boundScripts(approval.file, skill_dir))
    if (indirect && content && !(path in approval.binding) && isUnchanged(path)) contents.set(path, content);
  if (contents.size === 0) return;
  const added = saveBinding(desk, contents);
  desk.store
    .sql('UPDATE reflex_approvals SET binding = ? WHERE seq = ?')
    .run(JSON.stringify({ ...approval.binding, ...added }), approval.seq);
  audit(desk, THE_DESK, {
    action: 'bind',
    subject: name,
    reason: `Its approval now also binds ${Object.keys(added).join(', ')}, not modified since it was given.`,
    detail: { subject_id: id, kind: 'reflex', skill, hash: approval.hash, added },
  });
}

/**
 * Release 0.1.0 bound only the scripts that a step names. Once, its approvals take in what those scripts run, where that
 * has not been modified since the approval. Any other such file then counts as changed, and is put to the operator.
 * It reads the home, which a migration cannot.
 */
export function extendEarlierApprovals(desk: Desk): void {
  const isDone = (): boolean =>
    desk.store.sql('SELECT 1 FROM settings WHERE key = ?').get(DONE) !== undefined;
  if (isDone()) return;
  desk.store.transaction('desk', () => {
    if (isDone()) return;
    for (const reflex of listReflexes(desk))
      for (const approval of approvalsOf(desk, reflex.id)) extend(desk, reflex, approval);
    desk.store.sql("INSERT INTO settings VALUES (?, 'true')").run(DONE);
  });
}
