import { cpSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchHome } from '../../e2e/support/homes.ts';
import { putFile } from '../../e2e/support/staged-files.ts';
import { loginPath } from './host.ts';
import type { SandboxLayout } from './layout.ts';
import { runLimited } from './process.ts';
import { SANDBOX_LIMITS } from './sandbox.ts';
import { prepareSeatbelt, seatbeltLaunch, withCopyPaths, withRealPaths } from './seatbelt.ts';

const LAYOUT: SandboxLayout = {
  kind: 'seatbelt',
  views: [
    { real: '/Users/op/my work', store: '/private/s/view-0' },
    { real: '/private/tmp/job', store: '/private/s/view-1' },
  ],
  readOnly: ['/usr'],
  hidden: [],
  network: false,
  path: [],
  realHome: '/Users/op',
  home: '/private/s/h',
  temp: '/private/s/t',
};

function scratch(): string {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  return realpathSync(root);
}

it('gives Seatbelt the copy to write in, and never the real folder', () => {
  const { argv, cwd } = seatbeltLaunch(
    LAYOUT,
    ['ls', '/Users/op/my work/a', '/Users/op/my work2'],
    '/Users/op/my work',
  );
  expect([cwd, ...argv.slice(3)]).toEqual([
    '/private/s/view-0',
    'ls',
    '/private/s/view-0/a',
    '/Users/op/my work2',
  ]);
  expect(argv[2]).toContain('(deny default)');
  expect(argv[2]).not.toMatch(/my work|network|\/tmp/);
  expect(withRealPaths(LAYOUT, 'in /private/s/view-0/a')).toBe('in /Users/op/my work/a');
});

it.each([
  ["open('/Users/op/my work/a')", "open('/private/s/view-0/a')"],
  ['sort >/tmp/a /private/tmp/b', 'sort >/private/s/t/a /private/s/t/b'],
  ['cat /tmp/job/a', 'cat /private/s/view-1/a'],
  ['ls ~/tmp ./tmp ${HOME}/tmp /tmpfiles', 'ls ~/tmp ./tmp ${HOME}/tmp /tmpfiles'],
])('%s is run as %s', (text, run) => expect(withCopyPaths(LAYOUT, text)).toBe(run));

describe.skipIf(process.platform === 'win32')('with a real shell', () => {
  it('leads ~ to the copy and to the operator’s own packages, and keeps temporary files in the sandbox', async () => {
    const root = scratch();
    const [realHome, home, temp, store] = [
      join(root, 'op'),
      join(root, 'h'),
      join(root, 't'),
      join(root, 'v'),
    ];
    putFile(realHome, 'src/site/a.txt', 'real');
    putFile(realHome, 'Library/Python/site.txt', 'package');
    for (const folder of [home, temp]) mkdirSync(folder);
    const real = join(realHome, 'src/site');
    cpSync(real, store, { recursive: true });
    writeFileSync(join(store, 'a.txt'), 'copy ');
    const readOnly = [join(realHome, 'Library/Python')];
    const layout = { ...LAYOUT, views: [{ real, store }], readOnly, realHome, home, temp };
    prepareSeatbelt(layout);
    const script = 'cat ~/src/site/a.txt ~/Library/Python/site.txt; echo; mktemp; mktemp -d -t job; echo ~';
    const launch = seatbeltLaunch(layout, ['sh', '-c', script], real);
    // All but `sandbox-exec` itself.
    const { output } = await runLimited({ ...launch, argv: launch.argv.slice(3) }, SANDBOX_LIMITS);
    expect(output).toContain(`${temp}/job.`);
    expect(
      withRealPaths(layout, output)
        .replace(/\.\w{10}$/gm, '')
        .split('\n'),
    ).toEqual(['copy package', '/tmp/tmp', '/tmp/job', realHome, '']);
  });

  it('takes the PATH from the login shell, whatever its start-up files print', async () => {
    const HOME = scratch();
    putFile(HOME, '.bash_profile', 'printf "Welcome"; PATH=/opt/homebrew/bin:/usr/bin\n');
    expect(await loginPath('/bin/bash', { HOME })).toEqual(['/opt/homebrew/bin', '/usr/bin']);
    expect(await loginPath(join(HOME, 'no-shell'))).toEqual([]);
  });
});
