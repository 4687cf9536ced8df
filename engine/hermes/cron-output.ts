import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '../../shared/line-endings.ts';
import { messageOf } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import type { Clock } from './cron-clock.ts';
import type { CronEntry, RunEnding } from './cron-entries.ts';
import { meansSilence } from './turn.ts';

const FILE_NAME = /^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.md$/;
const TITLE = /^# Cron Job: (.*?)( \(FAILED\))?\n\n((?:\*\*[^\n]*(?:\n|$))*)\n?/;
const RESPONSE = '\n## Response\n\n';
const ERROR = '\n## Error\n\n```\n';
const NO_RESPONSE = '(No response generated)';
const OWN_FAILURE = /^\[CRON_FAILURE\][^\S\n]*(?:\n|$)/;

const STATUSES: [RegExp, RunEnding][] = [
  [/^silent/, 'silent'],
  [/^no_change/, 'skipped'],
  [/^(?:script|monitor source) failed/, 'script_failed'],
  [/^blocked/i, 'refused'],
];

type Output = Pick<CronEntry, 'ending' | 'prompted' | 'error' | 'report'>;

function answered(reply: string): Output {
  if (reply === '' || reply === NO_RESPONSE) return { ending: 'no_reply' };
  return meansSilence(reply) ? { ending: 'silent' } : { ending: 'reported', report: reply };
}

/** Later releases say how long the prompt is. In 0.19 it ends at the last heading, since it may quote another output. */
function afterPrompt(body: string, heading: string): string | undefined {
  const framed = /^\*\*Prompt Characters:\*\* (\d+)\n## Prompt\n\n/.exec(body);
  const at = framed
    ? body.indexOf(
        heading,
        Array.from(body)
          .slice(0, framed[0].length + Number(framed[1]))
          .join('').length,
      )
    : body.lastIndexOf(heading);
  return at < 0 ? undefined : body.slice(at + heading.length).trim();
}

function promptedRun(body: string, failed: boolean): Output | undefined {
  const rest = afterPrompt(body, failed ? ERROR : RESPONSE);
  if (rest === undefined) return undefined;
  if (failed) return { ending: 'failed', error: rest.replace(/\s*```$/, '') };
  return OWN_FAILURE.test(rest) ? { ending: 'failed', error: rest.replace(OWN_FAILURE, '') } : answered(rest);
}

function outputOf(header: string, body: string, failed: boolean): Output | undefined {
  const status = /^\*\*Status:\*\* (.*)/m.exec(header)?.[1];
  if (status !== undefined) {
    const ending = STATUSES.find(([pattern]) => pattern.test(status))?.[1];
    const reason = /^\*\*(?:Scanner result|Reason):\*\* (.*)/m.exec(body)?.[1];
    return ending && { ending, error: (ending === 'refused' && reason) || body.trim() || null };
  }
  if (body.startsWith('---\n')) return answered(body.slice('---\n'.length).trim());
  if (body.startsWith('Script gate returned')) return { ending: 'skipped' };
  if (body.startsWith('Error: ')) return { ending: 'refused', error: body.slice('Error: '.length).trim() };
  const run = promptedRun(body, failed);
  return run && { ...run, prompted: true };
}

/** What an output file says, and the job's name at the time; undefined if it is in none of Hermes's forms. */
export function parseOutput(file: string): (Output & { name?: string }) | undefined {
  const text = plainText(file);
  // Hermes leaves an empty file when a job's script printed nothing.
  if (text.trim() === '') return { ending: 'skipped' };
  const [title, name, failed, header = ''] = TITLE.exec(text) ?? [];
  const output = title && outputOf(header, text.slice(title.length), failed !== undefined);
  return output ? { ...output, name } : undefined;
}

export const outputsFolder = (homePath: string): string => join(homePath, 'cron', 'output');

/** What a folder holds; nothing if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (/^ENO(ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

/** The names of the output files in a job's folder, oldest first. */
export function outputNames(folder: string): string[] {
  return namesIn(folder).filter((name) => FILE_NAME.test(name));
}

/** A file that cannot be read still stands for a run: its ending is `unknown`, and its error says why. */
export function readCronOutput(
  folder: string,
  job: string,
  key: string,
  clock: Clock,
): CronEntry & { name?: string } {
  const file = join(folder, key);
  const entry = { job, source: 'output', key } as const;
  try {
    const output = parseOutput(fileText(file));
    if (!output) throw new Error('it is not in a form that Hermes writes.');
    return { ...entry, at: clock(key, statSync(file).mtimeMs), ...output };
  } catch (error) {
    return {
      ...entry,
      at: clock(key),
      ending: 'unknown',
      error: `This output cannot be read: ${messageOf(error)}`,
    };
  }
}

/** The id that a session of the job would have, had it begun when that output file was written. */
export function sessionIdAt(job: string, outputName: string): string {
  return `cron_${job}_${outputName.replace(/-|\.md$/g, '')}`;
}

/** The job and the wall-clock time that a cron session's id names. */
export function cronSessionOf(session: string): { job: string; began: string } | undefined {
  const [, job, began] = /^cron_(.+)_(\d{8}_\d{6})$/.exec(session) ?? [];
  return job && began ? { job, began } : undefined;
}
