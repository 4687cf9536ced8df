import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { links } from '../../shared/links.ts';
import { venv } from '../hermes/venv.ts';
import { recordCheck } from '../support/checked-plugin.ts';
import { reply, StateWriter, user } from '../support/state-writer.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: '' });

test('the app checks the plugin on a new Hermes, and routing is green only while it works', async ({
  app,
  page,
}) => {
  test.skip(!venv, 'Hermes is not installed.');
  test.slow();
  await prepare(app, async ({ api, desk, turn }) => {
    await api.plugin.install();
    await api.routing.setSwitch({ on: true });
    recordCheck(desk, { version: '0.18.0' });
    await turn('hello');
  });
  const hermes = new StateWriter(app.home);
  const routing = page.getByRole('link', { name: /^Routing is on/ });
  const green = routing.locator('.dot.good');
  const patience = { timeout: 90_000 };

  await app.open(links.overview, { REFLEX_DESK_HERMES: venv?.hermes, HOME: app.root });
  await expect(page.getByText(/Hermes has changed from 0\.18\.0 to .* passed/)).toBeVisible(patience);
  await expect(green).toBeVisible();

  hermes.clock = Date.now() / 1000 - 60;
  hermes.session('unheard', [user('hello'), reply('Hello.')], { source: 'telegram' });
  hermes.db.close();
  await expect(routing).toContainText('plugin silent');
  await expect(page.getByText(/1 request \(telegram\) without a word/)).toBeVisible();
  await expect(green).toHaveCount(0);

  appendFileSync(join(app.home, 'plugins/reflex-desk/facts.py'), '\nimport gone\n');
  await expect(routing).toContainText('plugin failed', patience);
  await routing.click();
  await expect(page.getByRole('group', { name: 'Whether it works' })).toContainText("No module named 'gone'");
  await expectAccessible(page);
});
