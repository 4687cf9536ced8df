// Installs the npm package outside the checkout, from a tarball and from a git URL, and does the main job with each.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { E2E, scratchHome } from '../support/homes.ts';
import { served } from '../support/command.ts';

const project = join(E2E, '..');
const scratch = mkdtempSync(join(tmpdir(), 'reflex-desk-package-'));

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error', '--no-audit', '--no-fund'], {
    cwd,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

function install(name: string, spec: string): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  npm(folder, 'install', spec);
  return join(folder, 'node_modules', '.bin', 'reflex-desk');
}

async function mainJob(bin: string): Promise<void> {
  const { home, data, remove } = scratchHome('v0.19.0');
  const run = <T>(...args: string[]): T =>
    JSON.parse(
      execFileSync(bin, ['--home', home, '--data', data, '--json', ...args], {
        encoding: 'utf8',
        cwd: scratch,
      }),
    ) as T;

  const { skills } = run<{ skills: { name: string; failure_count: number }[] }>('insights');
  assert.ok(skills.some((skill) => skill.name === 'deploy-site' && skill.failure_count > 0));
  const brief = run<{ id: string; skill: string }[]>('candidates').find(
    ({ skill }) => skill === 'morning-brief',
  );
  assert.equal(run<{ state: string }>('approve', brief?.id ?? '').state, 'approved');
  assert.deepEqual(
    run<{ state: string }[]>('reflexes').map(({ state }) => state),
    ['shadow'],
  );

  run('plugin', 'install');
  const [plugin = ''] = readdirSync(join(home, 'plugins'));
  assert.ok(existsSync(join(home, 'plugins', plugin, '__init__.py')));
  run('audit', 'verify');

  const server = await served(['serve', '--demo', '--data', data], { program: bin });
  try {
    assert.match(await (await fetch(server.url)).text(), /<title>Reflex Desk/);
  } finally {
    await server.stop();
    remove();
  }
}

try {
  npm(project, 'pack', '--pack-destination', scratch);
  const [tarball = ''] = readdirSync(scratch);
  const sources = { tarball: join(scratch, tarball), git: `git+${pathToFileURL(project).href}` };
  for (const [name, spec] of Object.entries(sources)) {
    await mainJob(install(name, spec));
    console.log(`Installed from a ${name} source: the main job runs and the plugin installs.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
