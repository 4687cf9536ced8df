import type { DoctorFinding } from '../../../shared/contract/plugin.ts';
import { describeProblem } from '../../../shared/reason.ts';
import { STATE_FILE } from '../../hermes/layout.ts';
import { examineChain } from '../../routing/plugin/doctor.ts';
import { pluginHealth } from '../../routing/plugin/health.ts';
import { installPlugin, pluginStatus, uninstallPlugin } from '../../routing/plugin/install.ts';
import { currentProblems } from '../../indexing/problems.ts';
import { procedures } from '../procedure.ts';

export const plugin = procedures.plugin.router({
  status: procedures.plugin.status.handler(({ context }) => pluginStatus(context.desk)),
  health: procedures.plugin.health.handler(({ context }) => pluginHealth(context.desk)),
  install: procedures.plugin.install.handler(({ context: { desk, actor } }) => {
    const changes = pluginStatus(desk).install_changes;
    installPlugin(desk, actor);
    return { ...pluginStatus(desk), changes };
  }),
  uninstall: procedures.plugin.uninstall.handler(({ context: { desk, actor } }) => {
    const changes = pluginStatus(desk).uninstall_changes;
    uninstallPlugin(desk, actor);
    return { ...pluginStatus(desk), changes };
  }),
  doctor: procedures.plugin.doctor.handler(async ({ context: { desk } }) => {
    const unread = currentProblems(desk).map(
      ({ file, message }): DoctorFinding => ({
        check: 'Reading the home',
        status: file.endsWith(STATE_FILE) ? 'problem' : 'note',
        detail: describeProblem({ file, message }),
      }),
    );
    const findings = [...(await examineChain(desk)), ...unread];
    return { ok: findings.every(({ status }) => status !== 'problem'), findings };
  }),
});
