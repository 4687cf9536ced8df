import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isHermes } from './ancestry.ts';
import { findInstallation } from './installation.ts';
import { commandInHermes, installedVersion } from './runtime.ts';

const PYTHON = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], {
  encoding: 'utf8',
}).stdout?.trim();
const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;

function machine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ana's hermes-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const put = (path: string, text: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
    return join(root, path);
  };
  return { root, put };
}

/** An install with the layout and the launcher protocol of 0.22. */
function withLauncher(version: string) {
  const { root, put } = machine();
  const start = `import sys, runpy; sys.path.insert(0, ${JSON.stringify(join(root, 'hermes-agent'))}); import hermes_bootstrap; `;
  const code = `import json, sys
assert sys.argv[1:3] == ['--print-runtime-command', '--module']
print(json.dumps([sys.executable, '-I', '-c', ${JSON.stringify(start)} + f"runpy.run_module({sys.argv[3]!r}, run_name='__main__')"]))`;
  const launcher = put(
    'hermes-agent/.hermes/bin/hermes',
    `#!/bin/sh\nexec ${quoted(PYTHON)} -I -c ${quoted(code)} "$@"\n`,
  );
  put('hermes-agent/hermes_bootstrap.py', "import os; print('started in', os.environ['HERMES_HOME'])");
  put('hermes-agent/hermes_cli/__init__.py', "__version__ = '0.0.0'");
  put(
    'hermes-agent/hermes_cli/version_info.py',
    `import types\ndef get_version_info(): return types.SimpleNamespace(base_version='${version}')`,
  );
  return { root, put, launcher };
}

describe.skipIf(!PYTHON || process.platform === 'win32')('finding Hermes', () => {
  it('takes the launcher over a venv that an update left behind, for a profile too', () => {
    const { root, put, launcher } = withLauncher('0.22.2');
    put('hermes-agent/venv/bin/hermes', `#!${PYTHON}\n`);
    for (const home of [root, join(root, 'profiles', 'work')])
      expect(findInstallation(home, { PATH: root })?.runtime).toEqual({ kind: 'launcher', file: launcher });
  });

  it('follows the wrapper on the PATH, and starts Hermes on the real home before our module', async () => {
    const { root, put, launcher } = withLauncher('0.22.2');
    put('bin/hermes', `#!/bin/sh\nexec ${quoted(launcher)} "$@"\n`);
    const home = join(root, 'elsewhere');
    const found = findInstallation(home, { PATH: join(root, 'bin') });
    const { program, args, env } = await commandInHermes(found!, home, 'internals');
    expect(execFileSync(program, args, { env, encoding: 'utf8' })).toBe(`started in ${home}\n0.22.2\n`);
    expect(await installedVersion(found!, home)).toBe('0.22.2');
  });

  it.each(['unknown', '0.0.0'])('takes %s for no version', async (version) => {
    const { root } = withLauncher(version);
    expect(await installedVersion(findInstallation(root, { PATH: root })!, root)).toBeNull();
  });

  it('says why a launcher failed', async () => {
    const { root, put } = machine();
    put('hermes', '#!/bin/sh\n# --print-runtime-command\necho no such Python >&2; exit 127\n');
    await expect(commandInHermes(findInstallation(root, { PATH: root })!, root, 'internals')).rejects.toThrow(
      'no such Python',
    );
  });

  it("finds a venv's Python behind each of the installer's wrappers, and ends at one that names itself", () => {
    const { root, put } = machine();
    const python = put('venv/bin/python', '');
    const [script, source] = [put('venv/bin/hermes', '#!/bin/sh\n'), put('source/hermes', '')];
    const behind = (words: string) =>
      findInstallation(root, {
        REFLEX_DESK_HERMES: put('bin/hermes', `#!/usr/bin/env bash\nexec ${words} "$@"\n`),
      })?.runtime;
    expect(behind(`"${script}"`)).toEqual({ kind: 'python', file: python });
    expect(behind(`"${python}" "${source}"`)).toEqual({ kind: 'python', file: python });
    expect(behind(`"${join(root, 'bin/hermes')}"`)).toBeNull();
  });
});

it.each([
  [true, '/venv/bin/python3', '/venv/bin/hermes', 'chat'],
  [true, 'python', '-u', '-m', 'hermes_cli.main', 'gateway'],
  [true, '/tools/bin/python3', '-I', '-c', 'import os, re, sys\ntry:\n    import hermes_bootstrap\n', 'chat'],
  [
    true,
    '/Users/ana/My Tools/python3.14',
    '-I',
    '-c',
    'import os, sys, runpy; import hermes_bootstrap; runpy',
  ],
  [
    true,
    '/tools/python3',
    '-I',
    '-c',
    "import sys, runpy; runpy.run_module('hermes_cli.main', run_name='__main__')",
  ],
  [
    true,
    '/tools/python3',
    '-I',
    '-c',
    "import sys, runpy; runpy.run_path('/venv/bin/hermes', run_name='__main__')",
  ],
  [false, 'python3', '-c', 'print("hermes")'],
  [false, '/usr/bin/vim', '/usr/bin/python', '-c', 'import hermes_bootstrap'],
  [false, 'bash', '-c', 'grep "import hermes_bootstrap"'],
])('tells whether a parent is Hermes (%s): %s %s %s', (expected, ...words) => {
  expect([isHermes(words), isHermes(words.join(' ').split(/\s+/))]).toEqual([expected, expected]);
});
