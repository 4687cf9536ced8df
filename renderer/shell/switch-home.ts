import { links } from '../../shared/links.ts';
import { client, queryClient } from '../api.ts';
import { NO_FILTERS, useFilters } from '../inbox/filters.ts';
import { clearToasts } from '../ui/toast.ts';
import { navigate } from './location.ts';
import { closeOverlay } from './overlays.ts';

/** Homes never share data, so nothing from the last one stays on screen, not even an offer to undo. */
function startAfresh(): void {
  closeOverlay();
  clearToasts();
  useFilters.setState(NO_FILTERS);
  navigate(links.overview);
  void queryClient.resetQueries();
}

export function switchHome(path: string): Promise<void> {
  return client.app.openHome({ path }).then(startAfresh);
}

export async function closeHome(path: string): Promise<void> {
  const before = await client.app.status();
  await client.app.closeHome({ path });
  if ((await client.app.status()).home.path !== before.home.path) startAfresh();
}

export function switchToSample(): Promise<void> {
  return client.app.openSample().then(startAfresh);
}

export function answerMove(moved: boolean): Promise<void> {
  return client.app.answerMove({ moved }).then(moved ? startAfresh : undefined);
}
