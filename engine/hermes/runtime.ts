import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { z } from 'zod';
import { Refusal } from '../../shared/reason.ts';
import { installed } from '../install.ts';
import { type Installation, PRINT_COMMAND } from './installation.ts';

export interface Command {
  program: string;
  /** The module's own arguments go after these. */
  args: string[];
  env: NodeJS.ProcessEnv;
}

const PACKAGE = 'reflex_desk';
const LIMITS = { timeout: 30_000, windowsHide: true };
const run = promisify(execFile);
const Printed = z.tuple([z.string()], z.string()).refine((words) => words.at(-2) === '-c');

/** Makes `plugin/` importable, without putting the folders beside it on Python's path. */
const preamble = (): string =>
  `import sys, types; sys.modules['${PACKAGE}'] = types.ModuleType('${PACKAGE}'); ` +
  `sys.modules['${PACKAGE}'].__path__ = [${JSON.stringify(installed.plugin)}]\n`;

/** A Python, its options, `-c`, and the code that starts Hermes and then runs a module. */
async function startingWords(
  { executable, runtime }: Installation,
  module: string,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  if (!runtime) throw new Refusal('no_hermes', `${executable} does not show which Python runs Hermes.`);
  if (runtime.kind === 'python') {
    const code = `import runpy, hermes_bootstrap; runpy.run_module('${module}', run_name='__main__', alter_sys=True)`;
    return [runtime.file, '-P', '-c', code];
  }
  try {
    const { stdout } = await run(runtime.file, [PRINT_COMMAND, '--module', module], { ...LIMITS, env });
    return Printed.parse(JSON.parse(stdout));
  } catch (error) {
    const cause =
      (error as { stderr?: string }).stderr?.trim().split('\n').at(-1) || 'its answer could not be read';
    throw new Refusal('no_hermes', `\`${runtime.file} ${PRINT_COMMAND}\` failed: ${cause}`);
  }
}

async function command(
  installation: Installation,
  homePath: string,
  module: string,
  first: string,
): Promise<Command> {
  const env = {
    // Without it Hermes makes a temporary folder in the home.
    TMPDIR: tmpdir(),
    ...process.env,
    HERMES_HOME: homePath,
    // Hermes would otherwise finish a pending update of itself as it starts.
    HERMES_DISABLE_LAZY_INSTALLS: '1',
  };
  const [program = '', ...words] = await startingWords(installation, `${PACKAGE}.${module}`, env);
  return { program, args: ['-B', ...words.slice(0, -1), preamble() + first + words.at(-1)], env };
}

/**
 * The command that runs a module of `plugin/`, such as `trial.player`, in the operator's Hermes. It starts on the
 * real home, by which 0.22 finds its packages; a module that wants a scratch home sets `HERMES_HOME` itself,
 * before it looks up any of Hermes's names.
 */
export function commandInHermes(
  installation: Installation,
  homePath: string,
  module: string,
): Promise<Command> {
  return command(installation, homePath, module, '');
}

/** Not by `hermes --version`, which looks for updates, nor after Hermes's bootstrap, which writes in the home. */
export async function installedVersion(installation: Installation, homePath: string): Promise<string | null> {
  const noBootstrap = "sys.modules['hermes_bootstrap'] = types.ModuleType('hermes_bootstrap')\n";
  try {
    const { program, args, env } = await command(installation, homePath, 'internals', noBootstrap);
    const version = (await run(program, args, { ...LIMITS, env })).stdout.trim();
    return /^\d/.test(version) && version !== '0.0.0' ? version : null;
  } catch {
    return null;
  }
}
