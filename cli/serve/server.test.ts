import { once } from 'node:events';
import { get } from 'node:http';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { command, type Served, served } from '../../e2e/support/command.ts';
import { scratchHome } from '../../e2e/support/homes.ts';

const scratch = scratchHome();
let server: Served;
let url: URL;

beforeAll(async () => {
  server = await served(['serve', '--home', scratch.home, '--data', scratch.data]);
  url = new URL(server.url);
});
afterAll(async () => {
  await server.stop();
  scratch.remove();
});

async function request(path: string, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    body: (await response.toArray()).join(''),
  };
}

async function socket(search: string, headers = {}) {
  const websocket = new WebSocket(`ws://${url.host}/api${search}`, { headers });
  await once(websocket, 'open');
  return websocket;
}

test('the page is served on loopback, with its token, under a strict policy', async () => {
  const page = await request(`/${url.search}`);
  expect([url.hostname, page.status]).toEqual(['127.0.0.1', 200]);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
});

test('a missing or wrong token is refused', async () => {
  for (const search of ['', '?token=', '?token=wrong']) {
    expect((await request(`/${search}`)).status).toBe(401);
    await expect(socket(search)).rejects.toThrow(/401/);
  }
});

test("the page's cookie fetches its scripts and opens nothing else", async () => {
  const page = await request(`/${url.search}`);
  const cookie = page.headers['set-cookie'][0].split(';')[0];
  const script = /\/assets\/[\w-]+\.js/.exec(page.body)[0];
  expect((await request(script)).status).toBe(401);
  expect((await request(script, { cookie })).status).toBe(200);
  await expect(socket('', { cookie })).rejects.toThrow(/401/);
});

test.each([
  { host: 'desk.example' },
  { host: '127.0.0.1.example' },
  { origin: 'http://desk.example' },
  { origin: 'null' },
])('the header %o is refused even with the token', async (headers) => {
  expect((await request(`/${url.search}`, headers)).status).toBe(403);
  await expect(socket(url.search, headers)).rejects.toThrow(/403/);
});

test('a tunnel from another local port is let in', async () => {
  expect(
    (await request(`/${url.search}`, { host: 'localhost:9', origin: 'http://localhost:9' })).status,
  ).toBe(200);
});

test.each([
  '/../node/cli.js',
  '/assets/../../node/cli.js',
  '/%2e%2e/node/cli.js',
  '/..%5cnode%5ccli.js',
  '/%',
])("%s is not among the UI's files", async (path) =>
  expect((await request(path + url.search)).status).toBe(404),
);

test('input is validated, and a frame that is no call does no harm', async () => {
  const websocket = await socket(url.search);
  websocket.send('not a call');
  const client = createORPCClient(new RPCLink({ websocket }));
  await expect(client.app.openHome({ path: 7 })).rejects.toThrow('"path" must be text.');
  expect((await client.app.status()).home.path).toBe(scratch.home);
  websocket.close();
});

test('a port in use is refused by name', () => {
  const { status, stderr } = command(scratch, 'serve', '--port', url.port);
  expect([status, stderr]).toEqual([1, `Cannot listen on port ${url.port}: another program is using it.\n`]);
});
