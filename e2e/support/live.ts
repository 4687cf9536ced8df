import { once } from 'node:events';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { Client } from '../../engine/api/client.ts';
import { type Served, served } from './command.ts';

/** For `expect.poll`: what must come to pass, however busy the machine. */
export const IN_THE_END = { timeout: 60_000, interval: 200 };

/** The built app, watching a home until the test ends, and the API as its window has it. */
export async function liveApp(folders: { home: string; data: string }): Promise<Served & { api: Client }> {
  const app = await served(['serve', '--home', folders.home, '--data', folders.data]);
  onTestFinished(() => app.stop());
  const { host, search } = new URL(app.url);
  const websocket = new WebSocket(`ws://${host}/api${search}`);
  await once(websocket, 'open');
  const link = new RPCLink({ websocket: websocket as unknown as globalThis.WebSocket });
  return { ...app, api: createORPCClient(link) };
}

/** The requests on the Episodes screen, in alphabetical order. */
export async function requestsShown(api: Client): Promise<string[]> {
  return (await api.outcomes.list({ limit: 5000 })).episodes.map(({ request }) => request).sort();
}
