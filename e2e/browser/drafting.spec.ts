import { startHermes } from '../hermes/hermes.ts';
import { venv } from '../hermes/venv.ts';
import { expect, expectAccessible, test } from './fixture.ts';

const DRAFT = `
name: errors
when: { requests: ["errors for {{service}} since yesterday"] }
slots: { service: { type: choice, of: [api, search, worker] } }
clock: { day: { days: -1, format: "%Y-%m-%d" } }
steps:
  - { id: errs, tool: terminal, args: { command: "bin/errs {{service}} --since {{day}}" } }
answer: model
`;

test.use({ recorded: 'v0.19.0-messy' });

test('the operator’s model drafts a reflex for a pattern that was not offered, after its estimate', async ({
  app,
  page,
}) => {
  test.skip(!venv, 'It needs Hermes');
  test.setTimeout(240_000);
  const hermes = await startHermes(app, { script: () => DRAFT });
  try {
    await app.open('/inbox', { ...hermes.env, REFLEX_DESK_HERMES: venv?.hermes });
    await page.getByRole('button', { name: 'Patterns not offered' }).click();
    const pattern = page.getByRole('dialog').getByRole('listitem').filter({ hasText: 'error-report' });
    await pattern.getByRole('button', { name: 'Draft with my model' }).click();
    const dialog = page.getByRole('dialog', { name: 'Draft with my model' });
    await expect(dialog).toContainText(/\d+ are kept back for the back-test/);
    await expectAccessible(page);
    expect(hermes.model.requests).toEqual([]);

    await dialog.getByRole('button', { name: 'Start' }).click();
    await expect(page.getByText(/is in the inbox\./)).toBeVisible({
      timeout: 120_000,
    });
    await page.getByRole('link', { name: /^Draft for/ }).click();
    await expect(page.getByText('only for runs that it did not see')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Back-test' })).toBeVisible();
  } finally {
    hermes.close();
  }
});
