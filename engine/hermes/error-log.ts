import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { decode, fileText } from '../text/decode.ts';
import type { Clock } from './cron-clock.ts';
import type { CronEntry } from './cron-entries.ts';
import { namesIn } from './cron-output.ts';
import { jsonOrNull } from './messages.ts';

/** Why Hermes gave up on a call to the model. Secrets are not masked. */
export interface ModelError {
  session_id: string;
  at: number;
  error: string;
}

const LINE = /^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d),\d+ [A-Z]+(?: \[([^\]\n]+)\])? ([\w.]+): (.*)/gm;
/** A single attempt's failure is left out: the next may have worked. */
const GAVE_UP =
  /^(?:\[[^\]]*\] ?)?(?:Non-retryable client error: |API call failed after \d+ retries\. |(?=Invalid API response after))(.+?)(?: \| provider=.*)?$/;
/** A live adapter's failure is left out: Hermes then tries again without it. */
const UNDELIVERED =
  /^Job '([^']+)': ((?:no delivery target resolved|failed to load gateway config|unknown platform|platform '.*' not configured|delivery error|delivery to \S+ (?:failed|skipped)).*)|^Delivery failed for job (\S+): (.*)/;
/** Hermes starts a new log at 2 MiB. This bounds one that was set to grow. */
const MOST_BYTES = 16 * 2 ** 20;

export function parseErrorLog(text: string, clock: Clock): { errors: ModelError[]; entries: CronEntry[] } {
  const errors: ModelError[] = [];
  const entries: CronEntry[] = [];
  for (const [, time = '', session_id, logger, message = ''] of text.matchAll(LINE)) {
    const error = GAVE_UP.exec(message)?.[1];
    if (error && session_id) errors.push({ session_id, at: clock(time), error });
    const [job, delivery_error] = UNDELIVERED.exec(message)?.slice(1).filter(Boolean) ?? [];
    if (job && logger?.startsWith('cron.'))
      entries.push({
        job,
        source: 'log',
        key: time,
        at: clock(time),
        ending: 'unknown',
        delivery: 'failed',
        delivery_error,
      });
  }
  return { errors, entries };
}

/** The log and its backups, oldest first. */
export const errorLogs = (homePath: string): string[] =>
  ['.2', '.1', ''].map((suffix) => join(homePath, 'logs', `errors.log${suffix}`));

/** The whole lines of a log from byte `from` on, and the byte after them. */
export function linesFrom(file: string, from: number): { text: string; next: number } {
  const handle = openSync(file, 'r');
  try {
    const { size } = fstatSync(handle);
    const start = Math.max(from > size ? 0 : from, size - MOST_BYTES);
    const bytes = Buffer.alloc(size - start);
    readSync(handle, bytes, { position: start });
    const length = bytes.lastIndexOf('\n') + 1;
    return { text: decode(bytes.subarray(0, length)), next: start + length };
  } finally {
    closeSync(handle);
  }
}

const DUMP_NAME = /^request_dump_.+_(\d{8}_\d{6}_\d+)\.json$/;
/** The request, which is most of a dump, is never taken from it. */
const Dump = z.object({
  session_id: z.string(),
  error: z.object({ message: z.string().min(1), status_code: z.number().optional().catch(undefined) }),
});

export const dumpsFolder = (homePath: string): string => join(homePath, 'sessions');

export function dumpNames(homePath: string): string[] {
  return namesIn(dumpsFolder(homePath)).filter((name) => DUMP_NAME.test(name));
}

/** Undefined for a dump that has no error, as one made for debugging, or that cannot be read. */
export function readDump(homePath: string, name: string, clock: Clock): ModelError | undefined {
  try {
    const { session_id, error } = Dump.parse(jsonOrNull(fileText(join(dumpsFolder(homePath), name))));
    const { message, status_code: status } = error;
    return {
      session_id,
      at: clock(DUMP_NAME.exec(name)?.[1] ?? ''),
      error: status && !message.includes(String(status)) ? `HTTP ${status}: ${message}` : message,
    };
  } catch {
    return undefined;
  }
}
