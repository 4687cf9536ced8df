import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { put } from '../../../../e2e/support/files.ts';
import { reflexYaml } from '../../../../e2e/support/reflex.ts';
import { requireReflex } from '../../program/file/parse.ts';
import { scriptsCalled } from '../scripts.ts';
import { dependenciesOf } from './dependencies.ts';

/** Files are named from the work folder, whose own name is an awkward one. */
function found(command: string, files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'dependencies-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [work, skill] = [join(root, 'my work (old)'), join(root, 'skill')];
  for (const [path, text] of Object.entries({ 'data.csv': '', 'unused.sh': '', ...files }))
    put(work, path, text);
  const file = requireReflex(reflexYaml([command], { cwd: work }), 'The reflex');
  const { paths, unbound } = dependenciesOf(file, skill, scriptsCalled(file, skill));
  return { paths: paths.map((path) => relative(work, path)).sort(), unbound };
}

describe('what a script runs', () => {
  it.each([
    '. ./bin/lib.sh',
    'source bin/lib.sh',
    'source "$(dirname "$0")/lib.sh"',
    '. `dirname $0`/lib.sh',
    '. "${0%/*}/lib.sh"',
    'DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" >/dev/null 2>&1 && pwd)"\nsource "$DIR/lib.sh"',
    'here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)\n"${here}/lib.sh" now',
    'readonly ROOT=$(dirname "$(readlink -f "$0")")/..\nbash "$ROOT/bin/lib.sh"',
    'ME=$(realpath "$0"); HERE=$(dirname "$ME"); . "$HERE/lib.sh"',
    'cd "$(dirname "$0")" || exit\n./lib.sh',
    'f() { out=$(timeout 5 sh "${LIB:-bin}/lib.sh" | wc -l); }',
    'export PATH="$PWD/bin:$PATH"\nlib.sh',
    'RUN="bash bin/lib.sh"\n$RUN',
    "trap 'bin/lib.sh' EXIT",
    'bash <<EOF\n. bin/lib.sh\nEOF',
    '. bin/lib.sh\r\necho done\r',
  ])('is followed through %j, and on from there', (line) => {
    const files = {
      'bin/run': `#!/bin/bash\n${line}\ncat data.csv\n`,
      'bin/lib.sh': 'bin/deep.sh; bin/run',
      'bin/deep.sh': '',
    };
    expect(found('bin/run {{client}}', files)).toEqual({
      paths: ['bin/deep.sh', 'bin/lib.sh', 'bin/run'],
      unbound: [],
    });
  });

  it("holds Python's local imports, and their packages", () => {
    const files = {
      'run.sh': 'exec "${PYTHON:-python3}" -u tools/main.py',
      'tools/main.py':
        'import os, rates as r  # import unused\nfrom pkg import (\n  a,\n  b as c,\n)\nimportlib.import_module("late")\n',
      'tools/rates.py': 'try: import fast\nexcept ImportError: pass\n',
      'tools/fast.py': '',
      'tools/late.py': '',
      'tools/pkg/__init__.py': '',
      'tools/pkg/a.py': 'from . import d\nfrom .e import *\n',
      'tools/pkg/b.py': '',
      'tools/pkg/d.py': '',
      'tools/pkg/e.py': '',
    };
    expect(found('sh run.sh', { ...files, 'tools/unused.py': '' })).toEqual({
      paths: Object.keys(files).sort(),
      unbound: [],
    });
  });

  it("holds Node's local imports, but neither packages nor data", () => {
    const files = {
      'main.mjs': "import pad from 'pad';\nimport {\n a } from './lib/a.js';\nawait import('./late.mjs');",
      'late.mjs': '',
      'lib/a.ts': "export * from '../b';",
      'b/index.js': "require('./c'); require('../state.json');",
      'b/c.js': '',
    };
    const others = { 'state.json': '{}', 'node_modules/pad/index.js': '' };
    expect(found('node main.mjs', { ...files, ...others })).toEqual({
      paths: Object.keys(files).sort(),
      unbound: [],
    });
  });

  it("holds the scripts that a program starts, a skill's too, and what a step imports inline", () => {
    const files = {
      '../skill/a.py': 'import subprocess\nsubprocess.run([os.path.join(HERE, "bin", "b.sh"), "data.csv"])',
      '../skill/bin/b.sh': '',
      'c.py': '',
    };
    const { paths, unbound } = found("python3 {{skill_dir}}/a.py && python3 -c 'import c'", files);
    expect(paths).toEqual(Object.keys(files));
    expect(unbound).toEqual([expect.stringContaining('a.py: it starts other programs')]);
  });

  it.each([
    ['run.sh', 'source "$CONF/x.sh"', 'source $CONF/x.sh'],
    ['run.sh', 'for f in hooks/*; do "$f"; done', '`$f`'],
    ['run.sh', 'eval "$(cat data.csv)"', 'eval'],
    ['run.sh', 'cat data.csv | sh', '`sh`'],
    ['run.sh', '. ../elsewhere.sh', 'elsewhere.sh is outside'],
    ['run.sh', '. ./unused.sh; echo n=1 > unused.sh', 'unused.sh: the scripts write it'],
    ['run.py', '__import__(name)', 'known only when it runs'],
    ['run.js', 'require(`./${name}`)', 'known only when it runs'],
    ['run.rb', "require './x'", 'not shell, Python or JavaScript'],
  ])('is named where it cannot be bound: %s with %j', (name, text, said) => {
    expect(found(`./${name}`, { [name]: text, '../elsewhere.sh': '' })).toEqual({
      paths: [name],
      unbound: [expect.stringContaining(said)],
    });
  });
});
