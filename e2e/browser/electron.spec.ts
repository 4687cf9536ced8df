import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { hasDisplay } from '../../cli/desktop.ts';
import { scratchHome } from '../support/homes.ts';

const project = join(import.meta.dirname, '..', '..');

// Importing `electron` would start a download, so look for what the download leaves.
function electronBinary(): string | undefined {
  const folder = join(project, 'node_modules', 'electron');
  const pointer = join(folder, 'path.txt');
  return existsSync(pointer) ? join(folder, 'dist', readFileSync(pointer, 'utf8')) : undefined;
}

const executablePath = electronBinary();
if (!process.env.REQUIRE_ELECTRON) {
  test.skip(executablePath === undefined, "Electron's binary is not installed (npx install-electron)");
  test.skip(!hasDisplay(), 'there is no display (try xvfb-run)');
}

test('the desktop app shows the home in a confined window, and outlives its engine', async () => {
  const scratch = scratchHome('v0.19.0');
  const args = [project, `--home=${scratch.home}`, `--data=${scratch.data}`];
  const app = await _electron.launch({ executablePath, args, chromiumSandbox: true });
  try {
    const page = await app.firstWindow();
    const screens = page.getByRole('navigation', { name: 'Screens' });

    await test.step('the engine answers from a utility process', async () => {
      await screens.getByRole('link', { name: 'Skills' }).click();
      await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toBeVisible();
    });

    await test.step('the page has no Node, runs no inline script and cannot leave', async () => {
      expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
      await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow(
        /Content Security Policy/,
      );
      expect(await page.evaluate("window.open('app://desk/other') === null")).toBe(true);
      await page.evaluate("location.href = 'app://desk/other'");
      const address = await app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0]?.webContents.getURL(),
      );
      expect(address).toBe('app://desk/#/skills');
      // Playwright waits for ever on a navigation that was cancelled, unless another follows.
      await page.reload();
    });

    await test.step('a second launch hands over to the first', async () => {
      expect(spawnSync(executablePath ?? '', args, { timeout: 60_000 }).status).toBe(0);
      expect(app.windows()).toHaveLength(1);
    });

    await test.step('the window says when the engine dies, and recovers', async () => {
      await expect(screens.getByText('Watching the home')).toBeVisible();
      const pid = await app.evaluate(
        ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Reflex Desk engine')?.pid,
      );
      process.kill(pid as number, 'SIGKILL');
      await expect(page.getByText('The engine stopped')).toBeVisible();
      await expect(page.getByText('The engine stopped')).toBeHidden();
      await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toBeVisible();
    });
  } finally {
    await app.close();
    scratch.remove();
  }
});
