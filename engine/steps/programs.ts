/** Programs that run another: their options that take a value, and how many operands come before it. */
const WRAPPERS: Record<string, { valued?: RegExp; operands?: number }> = {
  sudo: { valued: /^-[A-Za-z]*[ugphCDRTU]$|^--(user|group|chdir)$/ },
  doas: { valued: /^-[uC]$/ },
  env: { valued: /^-[uC]$|^--(unset|chdir)$/ },
  xargs: { valued: /^-[adEILnPs]$/ },
  nice: { valued: /^-n$/ },
  ionice: { valued: /^-[cn]$/ },
  timeout: { valued: /^-[ks]$|^--(signal|kill-after)$/, operands: 1 },
  flock: { valued: /^-[wE]$/, operands: 1 },
  chroot: { operands: 1 },
  taskset: { operands: 1 },
  stdbuf: { valued: /^-[ioe]$/ },
  exec: { valued: /^-a$/ },
  time: { valued: /^-[fo]$/ },
  npx: { valued: /^-p$|^--package$/ },
  uvx: { valued: /^--(from|with|python)$/ },
  'uv run': { valued: /^--(with|python|project|directory)$/ },
  'poetry run': {},
  'pipx run': {},
  'bundle exec': {},
  'docker exec': { valued: /^-[euw]$|^--(env|user|workdir)$/, operands: 1 },
  'podman exec': { valued: /^-[euw]$|^--(env|user|workdir)$/, operands: 1 },
  busybox: {},
  builtin: {},
  caffeinate: {},
  command: {},
  nohup: {},
  setsid: {},
};

const INTERPRETER =
  /^(?:(?:ba|da|z|k|c|tc|fi|a)?sh|python[\d.]*|pypy3?|node|deno|bun|tsx|perl|ruby|php|lua|Rscript|osascript|pwsh|powershell|source|\.)$/;

/** An option whose value is a program's text: `-c`, `-lc`, `-pe`, `--eval`. */
export const CODE_OPTION = /^-[A-Za-z]*[ceE]$|^--(eval|print|command)$|^-Command$/;

export function programName(word: string): string {
  return word.replace(/^.*[\\/]/, '').replace(/\.exe$/i, '');
}

export function isInterpreter(word: string): boolean {
  return INTERPRETER.test(programName(word));
}

export function isShell(word: string): boolean {
  return isInterpreter(word) && word.endsWith('sh') && !word.endsWith('pwsh');
}

function wrappedAt(argv: string[], at: number): number | null {
  const name = programName(argv[at] ?? '');
  const key = [name, `${name} ${argv[at + 1]}`].find((each) => Object.hasOwn(WRAPPERS, each));
  if (!key) return null;
  let { valued, operands = 0 } = WRAPPERS[key] ?? {};
  for (let next = at + key.split(' ').length; next < argv.length; next++) {
    const word = argv[next] ?? '';
    if (valued?.test(word)) next++;
    else if (!word.startsWith('-') && !/^\w+=/.test(word) && operands-- === 0) return next;
  }
  return null;
}

/** Where each program of a command stands: the first word, and those that `sudo`, `xargs` or `find -exec` run. */
export function programPlaces(argv: string[]): number[] {
  const places = argv.length > 0 ? [0] : [];
  for (const at of places) {
    const wrapped = wrappedAt(argv, at);
    const found =
      programName(argv[at] ?? '') === 'find'
        ? argv.flatMap((word, index) => (index > at && /^-(exec|ok)(dir)?$/.test(word) ? [index + 1] : []))
        : [];
    for (const next of wrapped === null ? found : [wrapped]) {
      if (next < argv.length && !places.includes(next)) places.push(next);
    }
  }
  return places;
}

/** For `argv` that starts with an interpreter: where its script, module or inline program stands. */
export function scriptOf(argv: string[]): { at: number; inline: boolean } | null {
  for (let at = 1; at < argv.length; at++) {
    const [before = '', word = ''] = [argv[at - 1], argv[at]];
    if (word === '-' || word === '/dev/stdin') return null;
    if (word.startsWith('-') || (at === 1 && word === 'run')) continue;
    const option = at > 1 && before.startsWith('-');
    const inline = isShell(argv[0] ?? '')
      ? argv.slice(1, at).some((each) => /^-[a-z]*c[a-z]*$/.test(each))
      : CODE_OPTION.test(before) || before === '-p' || before === '-r';
    if (inline && !before.endsWith('o')) return { at, inline };
    // After any other option the word may be that option's value, unless it looks like a file.
    if (!option || before === '-m' || /[./]/.test(word)) return { at, inline: false };
  }
  return null;
}
