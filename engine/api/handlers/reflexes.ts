import { requireOperator } from '../../../shared/actor.ts';
import { dryRun } from '../../reflexes/verify/dry-run/dry-run.ts';
import { editReflex } from '../../reflexes/program/file/edit.ts';
import { parseReflex, requireReflex } from '../../reflexes/program/file/parse.ts';
import { lostFolder } from '../../reflexes/folder.ts';
import { exportScript } from '../../review/reflex/export.ts';
import { reflexFolderOf, requireUsableFolder, setFolder } from '../../review/reflex/folders.ts';
import { outlineOf } from '../../review/reflex/outline.ts';
import { pastRunsOf } from '../../review/reflex/past-runs.ts';
import { sampleOf } from '../../review/reflex/sample.ts';
import { findSource, trialOf } from '../../review/reflex/source.ts';
import { audit } from '../../store/audit.ts';
import { procedures } from '../procedure.ts';

const { reflexes: on } = procedures;

export const reflexes = on.router({
  errors: on.errors.handler(({ input }) => {
    const parsed = parseReflex(input.yaml);
    return parsed.ok ? [] : parsed.errors;
  }),
  outline: on.outline.handler(({ context, input }) => outlineOf(context.desk, input)),
  pastRuns: on.pastRuns.handler(({ context, input }) =>
    pastRunsOf(context.desk, requireReflex(input.yaml, 'The reflex')),
  ),
  sample: on.sample.handler(({ context, input }) => sampleOf(context.desk, input)),
  edited: on.edited.handler(({ context, input: { yaml, edit } }) => {
    const text = editReflex(yaml, edit, lostFolder(context.desk));
    if ('cwd' in edit) requireUsableFolder(context.desk, edit.cwd);
    return text;
  }),
  setFolder: on.setFolder.handler(({ context: { desk, actor }, input }) =>
    setFolder(desk, actor, input.id, input.cwd),
  ),
  dryRun: on.dryRun.handler(({ context: { desk, actor }, input }) => {
    // Even in a sandbox the steps read the operator's files, and no approval of Hermes's would see it.
    if (input.run) requireOperator(actor, "run a dry-run's steps");
    const found = findSource(desk, input);
    const file = requireReflex(found.yaml, input.id ?? 'The reflex');
    if (input.run && input.network) {
      audit(desk, actor, {
        action: 'dry_run',
        subject: file.name,
        reason: 'Allowed the network for one dry-run.',
        detail: { proposal: found.item?.id },
      });
    }
    const trial = trialOf(desk, found, file);
    const { status, suggestions } = reflexFolderOf(desk, trial);
    return dryRun(desk, { ...trial, likelyFolder: status === 'unset' ? suggestions[0] : undefined }, input);
  }),
  exportScript: on.exportScript.handler(({ context: { desk, actor }, input }) =>
    exportScript(desk, actor, input),
  ),
});
