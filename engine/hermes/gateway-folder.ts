import { readConfig, readEnv } from './config.ts';

/** What Hermes reads as "no folder chosen" (gateway/cwd_placeholder.py). */
const PLACEHOLDERS = new Set(['', '.', 'auto', 'cwd']);

/**
 * Where the gateway's shell starts, and so a cron job with no `workdir`. Undefined where only the running Hermes
 * can tell: a relative path depends on how it was started, and a container swaps a host's path for one of its own.
 */
export function gatewayFolder(homePath: string): string | undefined {
  const { terminalFolders, terminalBackend } = readConfig(homePath);
  // Older setups wrote the folder to `.env`, and the gateway still honours it.
  const { TERMINAL_CWD: terminal, MESSAGING_CWD: messaging } = readEnv(homePath);
  const isLocal = terminalBackend === 'local';
  if (!isLocal && terminalBackend !== 'ssh') return undefined;
  const chosen = [...terminalFolders, terminal, isLocal ? messaging : undefined]
    .map((path) => path?.trim() ?? '')
    .find((path) => !PLACEHOLDERS.has(path));
  if (chosen === undefined) return '~';
  return /^(~$|~[\\/]|[\\/]|[A-Za-z]:[\\/])/.test(chosen) && !chosen.includes('$') ? chosen : undefined;
}
