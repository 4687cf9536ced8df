import { findInstallation } from '../../hermes/installation.ts';
import type { Desk } from '../../store/desk.ts';
import { raisePluginAlert } from './health.ts';
import { pluginStatus } from './install.ts';
import { changedSince, lastCheck, runCheck } from './last-check.ts';

const LOOK_EVERY_MS = 5000;
/** A check can fail for a passing reason, such as an update that was under way. */
const RETRY_MS = 3_600_000;

function isDue(desk: Desk): boolean {
  const { installed, enabled } = pluginStatus(desk);
  if (!installed || !enabled) return false;
  const check = lastCheck(desk);
  if (!check || changedSince(desk, check)) return true;
  return check.fault !== null && Math.abs(desk.now().getTime() - Date.parse(check.at)) > RETRY_MS;
}

/** While the app is open, checks the plugin whenever it or Hermes has changed. Gives the way to stop. */
export function watchPlugin(desk: Desk, onChange: () => void): () => Promise<void> {
  const stopping = new AbortController();
  let looking: Promise<void> | undefined;
  const look = async (): Promise<void> => {
    const hermes = isDue(desk) && findInstallation(desk.home.path);
    if (!hermes) return;
    const checking = runCheck(desk, hermes, stopping.signal);
    onChange();
    await checking;
    raisePluginAlert(desk);
    onChange();
  };
  const timer = setInterval(() => {
    // The plugin then stays unchecked, which the screens show, and the next look tries again.
    looking ??= look()
      .catch(() => {})
      .finally(() => (looking = undefined));
  }, LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await looking;
  };
}
