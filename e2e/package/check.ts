// Installs the npm package outside the checkout, from a tarball and from a git URL, and does the main job with each.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { E2E, scratchHome } from '../support/homes.ts';
import { served } from '../support/command.ts';

const project = join(E2E, '..');
const scratch = mkdtempSync(join(tmpdir(), 'reflex-desk-package-'));

/** Offers this checkout's SQLite for Node 20 as a prebuilt one, so that no installation compiles it again. */
function prebuiltSqlite(): string {
  const built = join(project, 'node_modules', 'better-sqlite3-node20');
  const binding = 'build/Release/better_sqlite3.node';
  const folder = join(scratch, 'prebuilds');
  mkdirSync(folder);
  if (existsSync(join(built, binding))) {
    const { version } = JSON.parse(readFileSync(join(built, 'package.json'), 'utf8')) as { version: string };
    const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
    execFileSync('tar', ['-czf', join(folder, `${name}.tar.gz`), '-C', built, binding]);
  }
  return folder;
}

const env = { ...process.env, npm_config_better_sqlite3_local_prebuilds: prebuiltSqlite() };

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error', '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env,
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
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz')) ?? '';
  const sources = { tarball: join(scratch, tarball), git: `git+${pathToFileURL(project).href}` };
  for (const [name, spec] of Object.entries(sources)) {
    await mainJob(install(name, spec));
    console.log(`Installed from a ${name} source: the main job runs and the plugin installs.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
