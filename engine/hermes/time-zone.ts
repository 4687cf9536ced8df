import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readConfig } from './config.ts';
import { stringsAt } from './yaml.ts';

function zoneInEnvFile(homePath: string): string | undefined {
  const path = join(homePath, '.env');
  try {
    return existsSync(path) ? parseEnv(readFileSync(path, 'utf8')).HERMES_TIMEZONE : undefined;
  } catch {
    return undefined;
  }
}

/** The zone that Hermes is set to, in its own order: `.env` overrides the environment, and both `config.yaml`. */
export function namedTimeZone(homePath: string): string | undefined {
  const fromEnv = (zoneInEnvFile(homePath) ?? process.env.HERMES_TIMEZONE)?.trim();
  return fromEnv || stringsAt(readConfig(homePath).values, ['timezone'])[0]?.trim();
}
