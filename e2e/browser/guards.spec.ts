import { links, SCREENS } from '../../shared/links.ts';
import { commandJson, served } from '../support/command.ts';
import { plant, plantInSkills } from '../support/planted.ts';
import { StateWriter } from '../support/state-writer.ts';
import { turnBegan } from '../support/routing.ts';
import { expect, prepare, test } from './fixture.ts';

test.use({ recorded: undefined });

const MARKUP =
  'marigold <img class="planted" src="/planted.png" onerror="window.ran=1"><script>window.ran=1</script> ![a](/planted.png) [b](javascript:window.ran=1)';

test('markup in transcripts and skills is text on every screen, and nothing is fetched for it', async ({
  app,
  page,
}) => {
  const hermes = new StateWriter(app.home);
  plant(app.home, hermes, MARKUP);
  hermes.db.close();
  plantInSkills(app.home, MARKUP);
  await prepare(app, async ({ api, send }) => {
    await api.routing.setSwitch({ on: true });
    await send(turnBegan('t1', MARKUP, app.work));
  });
  const episodes = commandJson<{ id: string; session_id: string }[]>(app, 'episodes');
  const [decision] = commandJson<{ id: string }[]>(app, 'decisions');
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));

  const showing = [
    ...episodes.filter(({ session_id }) => /chat|bad1/.test(session_id)).map(({ id }) => links.episode(id)),
    links.skill('sync'),
    links.cronJob('job1'),
    links.proposal('planted'),
    links.decision(decision.id),
    links.settings('people'),
  ];
  for (const link of [...showing, ...SCREENS.map((screen) => screen.link)]) {
    await app.open(link);
    await expect(page.getByRole('heading', { level: 1 }).first()).toBeVisible();
    if (showing.includes(link)) await expect(page.getByRole('main')).toContainText(/marigold\s<img/);
    await expect(
      page.locator('.planted, main script, a[href^="javascript"], img[src*="planted"]'),
    ).toHaveCount(0);
  }
  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(fetched.filter((url) => url.includes('planted.png'))).toEqual([]);
});

test('the page says so when the process behind it is killed, and the next one opens the same desk', async ({
  app,
  context,
}) => {
  plantInSkills(app.home, 'Syncs the books.');
  const page = await context.newPage();
  for (const end of ['SIGKILL', 'SIGTERM'] as const) {
    const server = await served(['serve', '--home', app.home, '--data', app.data]);
    try {
      await page.goto(`${server.url}#${links.proposal('planted')}`);
      await expect(page.getByRole('button', { name: /^Approve/ })).toBeVisible();
      server.child.kill(end);
      await expect(page.getByText(/engine cannot be reached.*new address/)).toBeVisible();
    } finally {
      await server.stop();
    }
  }
});
