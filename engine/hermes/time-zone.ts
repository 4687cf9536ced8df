import { readConfig, readEnv } from './config.ts';
import { stringsAt } from './yaml.ts';

/** The zone that Hermes is set to, in its own order: `.env` overrides the environment, and both `config.yaml`. */
export function namedTimeZone(homePath: string): string | undefined {
  const fromEnv = (readEnv(homePath).HERMES_TIMEZONE ?? process.env.HERMES_TIMEZONE)?.trim();
  return fromEnv || stringsAt(readConfig(homePath).values, ['timezone'])[0]?.trim();
}
