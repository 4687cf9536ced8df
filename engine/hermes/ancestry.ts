import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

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

interface Process {
  parent: number;
  words: string[];
}

function readProcess(pid: number): Process | null {
  try {
    if (process.platform === 'linux') {
      const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
      return { parent, words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0') };
    }
    const { stdout } = spawnSync('/bin/ps', ['-o', 'ppid=,command=', '-p', String(pid)], {
      encoding: 'utf8',
    });
    const [parent, ...words] = stdout.trim().split(/\s+/);
    return { parent: Number(parent), words };
  } catch {
    return null;
  }
}

function isHermes([program = '', first = '', second = '']: string[]): boolean {
  if (PROGRAM.test(program)) return true;
  return /python[\d.]*$/i.test(program) && (first === '-m' ? MODULE.test(second) : PROGRAM.test(first));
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
