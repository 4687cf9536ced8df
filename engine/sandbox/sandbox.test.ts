import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { scratchHome } from '../../e2e/support/homes.ts';
import type { SandboxKind } from './layout.ts';
import { openSandbox, type SandboxOptions } from './sandbox.ts';

const KINDS: Record<string, SandboxKind[]> = { linux: ['overlay', 'copy'], darwin: ['seatbelt'] };

describe.for(KINDS[process.platform] ?? [])('a sandbox of the %s kind', (kind) => {
  async function setUp(
    skip: (note: string) => never,
    prepare: (work: string) => Partial<SandboxOptions> = () => ({}),
  ) {
    const { work, root, remove } = scratchHome();
    onTestFinished(remove);
    const sandbox = await openSandbox({ folders: [work], kind, ...prepare(work) }).catch((error: unknown) => {
      if (kind === 'overlay') skip('Overlays need bubblewrap 0.11 and a kernel that allows them.');
      throw error;
    });
    onTestFinished(() => sandbox.close());
    const sh = (script: string, limits = {}) => sandbox.run(['bash', '-c', script], limits);
    const changes = async () =>
      (await sandbox.changes()).map(({ kind, path }) => `${kind} ${relative(work, path)}`);
    return { work, root, sandbox, sh, changes };
  }

  it('keeps writes from one run to the next, lists them, and leaves the real files alone', async ({
    skip,
  }) => {
    const { work, sandbox, sh, changes } = await setUp(skip);
    const before = readFileSync(join(work, 'data/hours.csv'), 'utf8');
    await sh(
      'bin/hours Acme 2; touch data/vendors.csv; rm notes/todo.md; rm -r site; mkdir site; echo new > site/new.html',
    );
    expect((await sh('tail -n 1 data/hours.csv; pwd')).output).toBe(`Acme,2\n${work}\n`);
    expect(await changes()).toEqual([
      'modified data/hours.csv',
      'deleted notes/todo.md',
      'deleted site/index.html',
      'created site/new.html',
    ]);
    expect((await sandbox.changes())[0]).toMatchObject({ before, after: `${before}Acme,2\n` });
    expect(readFileSync(join(work, 'data/hours.csv'), 'utf8')).toBe(before);
    expect(existsSync(join(work, 'site/index.html'))).toBe(true);
  });

  it('shows no file outside the folder, no hidden file in it, and no secret of the environment', async ({
    skip,
  }) => {
    vi.stubEnv('SOME_API_KEY', 'planted');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { root, sandbox, sh, changes } = await setUp(skip, (work) => {
      mkdirSync(join(work, 'keys'));
      for (const name of ['keys/id', '.env', '../outside']) writeFileSync(join(work, name), 'planted');
      return { hidden: [join(work, 'keys'), join(work, '.env')] };
    });
    const { output } = await sh(
      `env; cat keys/id .env ${root}/outside; echo x > ${root}/outside; ln -s ${root}/outside link`,
    );
    expect(output + JSON.stringify(await sandbox.changes())).not.toContain('planted');
    expect(await changes()).toEqual(['created link']);
    expect(readFileSync(join(root, 'outside'), 'utf8')).toBe('planted');
  });

  it('has no network unless it is allowed', async ({ skip }) => {
    const server = createServer((socket) => socket.end('reached')).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const fetch = `cat < /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}`;
    expect((await (await setUp(skip)).sh(fetch)).exitCode).toBe(1);
    expect((await (await setUp(skip, () => ({ network: true }))).sh(fetch)).output).toBe('reached');
  });

  it('ends a program that runs too long or prints too much', async ({ skip }) => {
    const { sh } = await setUp(skip);
    expect(await sh('sleep 60 & sleep 60', { timeoutMs: 200 })).toMatchObject({ stoppedBy: 'time' });
    const flood = await sh('yes', { maxOutputBytes: 1000 });
    expect([flood.stoppedBy, flood.output.length]).toEqual(['output', 1000]);
  });
});

it.runIf(process.platform === 'linux')('runs nothing where bubblewrap is missing', async () => {
  vi.stubEnv('PATH', '/nowhere');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(openSandbox({ folders: [] })).rejects.toThrow('Install bubblewrap');
});
