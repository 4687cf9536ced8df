/** What was meant to happen in a turn of a recorded home. The labels hold by construction of its scenario. */
export interface TrueTurn {
  session_id: string | null;
  /** Null where Hermes lost the turn's rows. */
  user_message_id: number | null;
  source: string;
  instruction: string;
  skills: { name: string; via: string }[];
  outcome:
    | 'success'
    | 'recovered'
    | 'failure'
    | 'silent_failure'
    | 'denied'
    | 'interrupted'
    | 'provider_error';
  reason: string | null;
  undone: boolean;
  retry: boolean;
  probe: boolean;
  family: string | null;
  slots: Record<string, string>;
}

/** A recorded home's `truth.json`. */
export interface Truth {
  turns: TrueTurn[];
  cron_jobs: Record<string, string>;
}
