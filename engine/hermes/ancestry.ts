import { spawnSync } from 'node:child_process';
import { decode, fileText } from '../text/decode.ts';

/** Hermes sets these for its terminal, cron scripts and `execute_code`. A person sets `HERMES_HOME`, never these. */
const SET_BY_HERMES = [
  'HERMES_SESSION_ID',
  'HERMES_SESSION_KEY',
  'HERMES_CRON_SESSION',
  'HERMES_RPC_SOCKET',
  'HERMES_RPC_DIR',
  '_HERMES_GATEWAY',
];

const PROGRAM = /(^|[\\/])hermes(-agent|-acp)?$/;
const MODULE = /^(hermes_cli\.main|gateway\.run|tui_gateway\.entry)$/;
/** From 0.22 Hermes starts as `python -I -c CODE`, and its launchers' code names one of these. */
const BOOTSTRAP =
  /import hermes_bootstrap|run_module\(\W+hermes_cli\.main|run_path\(\W+[^)]*[\\/]hermes\W+run_name/;

interface Process {
  parent: number;
  words: string[];
}

function readProcess(pid: number): Process | null {
  try {
    if (process.platform === 'linux') {
      const parent = Number(/^PPid:\s*(\d+)/m.exec(fileText(`/proc/${pid}/status`))?.[1]);
      return { parent, words: fileText(`/proc/${pid}/cmdline`).split('\0') };
    }
    const { stdout } = spawnSync('/bin/ps', ['-ww', '-o', 'ppid=,command=', '-p', String(pid)]);
    const [parent, ...words] = decode(stdout).trim().split(/\s+/);
    return { parent: Number(parent), words };
  } catch {
    return null;
  }
}

/** Whether a command line is Hermes's. `ps` gives it split at every space, those in a path or in code too. */
export function isHermes(words: string[]): boolean {
  const [program = ''] = words;
  if (PROGRAM.test(program)) return true;
  const firstOption = words.findIndex((word) => word.startsWith('-'));
  const path = firstOption > 0 && program.startsWith('/') ? words.slice(0, firstOption) : [program];
  const python = path.findIndex(
    (word, at) =>
      /(^|[\\/])python[\d.]*$/i.test(word) && !path.slice(1, at + 1).some((part) => part.startsWith('/')),
  );
  if (python < 0) return false;
  const rest = words.slice(python + 1);
  const start = rest.findIndex((word) => !/^-[IBEPsSu]+$/.test(word));
  const [first = '', ...others] = rest.slice(start);
  if (first === '-c') return BOOTSTRAP.test(others.join(' '));
  return first === '-m' ? MODULE.test(others[0] ?? '') : PROGRAM.test(first);
}

/** Whether Hermes started this process: by its environment, or, should that be cleared, by its parents (not on Windows). */
export function runsUnderHermes(): boolean {
  if (SET_BY_HERMES.some((name) => process.env[name])) return true;
  if (process.platform === 'win32') return false;
  for (
    let found = readProcess(process.ppid);
    found;
    found = found.parent > 0 ? readProcess(found.parent) : null
  ) {
    if (isHermes(found.words)) return true;
  }
  return false;
}
