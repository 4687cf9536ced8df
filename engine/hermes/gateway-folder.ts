import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readConfig } from './config.ts';
import { stringsAt } from './yaml.ts';

/** What Hermes reads as "no folder chosen" (gateway/cwd_placeholder.py). */
const PLACEHOLDERS = new Set(['', '.', 'auto', 'cwd']);

/** Older setups wrote the folder to `.env`, and the gateway still honours it. Nothing else of that file is kept. */
function foldersInEnv(homePath: string): (string | undefined)[] {
  try {
    const { TERMINAL_CWD, MESSAGING_CWD } = parseEnv(readFileSync(join(homePath, '.env'), 'utf8'));
    return [TERMINAL_CWD, MESSAGING_CWD];
  } catch {
    return [];
  }
}

/**
 * Where the gateway's shell starts, and so a cron job with no `workdir`. Undefined where only the running Hermes
 * can tell: a relative path depends on how it was started, and a container swaps a host's path for one of its own.
 */
export function gatewayFolder(homePath: string): string | undefined {
  const { values, terminalBackend } = readConfig(homePath);
  const [terminal, messaging] = foldersInEnv(homePath);
  const isLocal = terminalBackend === 'local';
  if (!isLocal && terminalBackend !== 'ssh') return undefined;
  const chosen = [...stringsAt(values, ['terminal', 'cwd']), terminal, isLocal ? messaging : undefined]
    .map((path) => path?.trim() ?? '')
    .find((path) => !PLACEHOLDERS.has(path));
  if (chosen === undefined) return '~';
  return /^(~$|~[\\/]|[\\/]|[A-Za-z]:[\\/])/.test(chosen) && !chosen.includes('$') ? chosen : undefined;
}
