// The page's side of the desktop host, in Chromium: `window.desktop` hands out a port that is relayed to `serve`.
import { ENGINE_PORT, ENGINE_STOPPED } from '../../shared/desktop.ts';
import { expect, test } from './fixture.ts';

function standIn({ ENGINE_PORT, ENGINE_STOPPED }) {
  let preferences = { start_at_login: false, silenced: [] };
  const host = {
    connect() {
      const { port1, port2 } = new MessageChannel();
      const socket = new WebSocket(`ws://${location.host}/api${location.search}`);
      socket.onopen = () => (port1.onmessage = ({ data }) => socket.send(data));
      socket.onmessage = ({ data }) => port1.postMessage(data);
      window.killEngine = () => {
        port1.close();
        socket.close();
        window.postMessage(ENGINE_STOPPED, '/');
      };
      window.postMessage(ENGINE_PORT, '/', [port2]);
    },
    chooseFolder: async () => '/chosen/folder',
    preferences: async (change) => (preferences = { ...preferences, ...change }),
    onRequest: (listener) => ((window.request = listener), () => {}),
  };
  window.desktop = host;
}

test.beforeEach(({ page }) => page.addInitScript(standIn, { ENGINE_PORT, ENGINE_STOPPED }));

test('the page works over a message port, says when the engine dies, and recovers', async ({ app, page }) => {
  await app.open('/skills');
  await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toBeVisible();
  await page.evaluate(() => window.killEngine());
  await expect(page.getByText('The engine stopped')).toBeVisible();
  await expect(page.getByText('The engine stopped')).toBeHidden();
  await page.evaluate(() => window.request({ type: 'navigate', link: '/skills/bank-sync' }));
  await expect(page.getByText(/consent expired/).first()).toBeVisible();
});

test('the desktop adds its own settings and a folder chooser', async ({ app, page }) => {
  await app.open('/settings/general');
  await page.getByRole('checkbox', { name: 'New proposals' }).click();
  await page.getByRole('switch', { name: 'Start at login' }).click();
  await expect(page.getByRole('switch', { name: 'Start at login' })).toBeChecked();
  expect(await page.evaluate(() => window.desktop.preferences({}))).toEqual({
    start_at_login: true,
    silenced: ['proposal'],
  });
  await page.evaluate(() => window.request({ type: 'action', action: 'choose-home' }));
  await page.getByRole('button', { name: 'Browse…' }).click();
  await expect(page.getByRole('textbox', { name: /Folder/ })).toHaveValue('/chosen/folder');
});
