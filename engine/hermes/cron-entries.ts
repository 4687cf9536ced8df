/** How a run came out, as far as Hermes says. */
export type RunEnding =
  /** It had something to say. */
  | 'reported'
  /** The model, or a script-only job's script, had nothing to say. */
  | 'silent'
  /** The job's script or monitor found nothing new, so the model was not called. */
  | 'skipped'
  /** Hermes says that it went well, and no more. */
  | 'completed'
  /** The model gave no answer. */
  | 'no_reply'
  /** A script-only job's script, or a monitor's source, failed. */
  | 'script_failed'
  /** Hermes would not start it: the injection scanner, or the check of its configuration. */
  | 'refused'
  | 'failed'
  | 'interrupted'
  | 'running'
  /** There was a run, and what Hermes wrote of it cannot be read. */
  | 'unknown';

/** What one of Hermes's files says of one run of a job. Times are in milliseconds. Secrets are not masked. */
export interface CronEntry {
  job: string;
  /**
   * Its output file, its row in `executions.db`, the last run in `jobs.json`, a failed delivery in the log, or a
   * session that has no messages, and so no episode.
   */
  source: 'output' | 'execution' | 'status' | 'log' | 'session';
  /** Tells it from the job's other entries of that source. */
  key: string;
  /** When an execution or a session began; for the others, when they were written, which is at the run's end. */
  at: number;
  /** When an execution or a session ended. */
  ended_at?: number | null;
  ending: RunEnding;
  /** An output file shows that the model was to be called, so the run may have a session. */
  prompted?: boolean;
  error?: string | null;
  /** What it gave Hermes to deliver. */
  report?: string | null;
  delivery?: 'delivered' | 'failed' | null;
  delivery_error?: string | null;
}

const ENDINGS: [RegExp, RunEnding][] = [
  [
    /^Script (?:exited with code|timed out|not found|execution failed|path is not)|^Blocked: script path/,
    'script_failed',
  ],
  [/^Agent completed but produced empty response/, 'no_reply'],
  [/^Interrupted by gateway shutdown/, 'interrupted'],
  [/^\[blocked_config/, 'refused'],
];

/** The ending of a run that Hermes marked as failed with this error. */
export function endingOfError(error: string | null): RunEnding {
  return ENDINGS.find(([pattern]) => pattern.test(error ?? ''))?.[1] ?? 'failed';
}
