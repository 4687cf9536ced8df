import { once } from 'node:events';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { WebSocket } from 'ws';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { type Client, directClient } from '../../engine/api/client.ts';
import { openDesk } from '../../engine/store/desk.ts';
import { type Served, served } from '../support/command.ts';
import type { Scratch } from '../support/homes.ts';
import { type RoutedDesk, routedDesk } from '../support/routing.ts';
import { prebuiltIndexes } from './prebuilt-index.ts';

export interface App extends Scratch {
  /** Starts `serve` if it is not running, so the home can be prepared first, and goes to a link. */
  open(link?: string, env?: NodeJS.ProcessEnv): Promise<void>;
  /** Stops the engine; the next `open` starts a new one on the same folders. */
  quit(): Promise<void>;
}

/** Screens fill in while a home is first read, so a test that counted rows meanwhile would race it. */
async function untilIndexed(url: string): Promise<void> {
  const { host, search } = new URL(url);
  const websocket = new WebSocket(`ws://${host}/api${search}`);
  await once(websocket, 'open');
  const engine: Client = createORPCClient(
    new RPCLink({ websocket: websocket as unknown as globalThis.WebSocket }),
  );
  await engine.app.refresh();
  await engine.episodes.completeSearch();
  websocket.close();
}

/** `app` is the built UI on a copy of a recorded home. A test fails if the page throws or logs an error. */
export const test = base.extend<
  { recorded: string | undefined; app: App },
  { indexes: ReturnType<typeof prebuiltIndexes> }
>({
  indexes: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const indexes = prebuiltIndexes();
      await provide(indexes);
      indexes.remove();
    },
    { scope: 'worker' },
  ],
  recorded: ['v0.19.0', { option: true }],
  app: async ({ page, recorded, indexes }, provide) => {
    const scratch = indexes.scratch(recorded);
    const errors: string[] = [];
    let server: Served | undefined;
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => server && message.type() === 'error' && errors.push(message.text()));
    const quit = async (): Promise<void> => {
      const running = server;
      server = undefined;
      await page.goto('about:blank');
      await running?.stop();
    };
    const open = async (link = '/', env?: NodeJS.ProcessEnv): Promise<void> => {
      if (!server) {
        if (!env) scratch.takeIndex();
        server = await served(['serve', '--home', scratch.home, '--data', scratch.data], { env });
        await untilIndexed(server.url);
      }
      await page.goto(`${server.url}#${link}`);
    };
    await provide({ ...scratch, open, quit });
    const seen = [...errors];
    await server?.stop();
    scratch.remove();
    expect(seen).toEqual([]);
  },
});

/** Plays some history into the app's folders before it opens. */
export async function prepare(app: App, play: (desk: RoutedDesk) => Promise<unknown>): Promise<void> {
  const clock = { now: new Date(Date.now() - 3_600_000) };
  const desk = openDesk(app.data, { name: 'default', path: app.home, sample: false }, () => clock.now);
  const api = directClient(desk, { kind: 'operator', name: 'op' });
  await play(routedDesk({ ...app, desk, clock, api })).finally(() => desk.store.close());
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`),
  );
  expect(found).toEqual([]);
}

export { expect };
