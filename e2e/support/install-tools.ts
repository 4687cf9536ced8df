// Run before the tests: installs the system programs that they need, or says how to.
import { spawnSync } from 'node:child_process';
import which from 'which';
import { findChromium } from './chromium.ts';

const has = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;
const succeeds = (program: string, ...args: string[]): boolean =>
  spawnSync(program, args, { stdio: 'ignore' }).status === 0;

/** Debian's name for each package, and whether it is missing. */
const NEEDED: Record<string, () => boolean> = {
  chromium: () => findChromium() === undefined,
  bubblewrap: () => process.platform === 'linux' && !has('bwrap'),
  procps: () => process.platform === 'linux' && !has('ps'),
  // Debian's Python cannot make the virtual environment for Hermes without it.
  'python3-venv': () => has('apt-get') && has('python3') && !succeeds('python3', '-c', 'import ensurepip'),
};

const missing = (): string[] => Object.keys(NEEDED).filter((name) => NEEDED[name]?.());

function run([program = '', ...args]: string[]): void {
  spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

function installWithApt(packages: string[]): void {
  const root = process.getuid?.() === 0;
  if (!has('apt-get') || !(root || succeeds('sudo', '-n', 'true'))) return;
  const apt = [...(root ? [] : ['sudo', '-n']), 'apt-get', '-qq'];
  console.error(`Installing ${packages.join(', ')} for the tests.`);
  run([...apt, 'update']);
  run([...apt, 'install', '-y', '--no-install-recommends', ...packages]);
}

if (missing().length > 0) installWithApt(missing());
if (missing().includes('chromium'))
  run([process.execPath, 'node_modules/@playwright/test/cli.js', 'install', 'chromium']);
if (missing().length > 0) {
  const names = missing().join(' ');
  console.error(`The tests need: ${names}. They could not be installed from here.`);
  console.error(
    `Install them with your package manager (Debian and Ubuntu: sudo apt-get install ${names}), then run npm test again.`,
  );
  console.error('CHROMIUM=/path/to/browser names a Chromium or Chrome that is already installed.');
  process.exitCode = 1;
}
