import type { Episode, Step } from '../../../shared/episode.ts';
import type { Errors } from '../step-errors.ts';
import type { Admission } from '../wording/admission.ts';

/** What a signal may look at. */
export interface SignalContext {
  episode: Episode;
  /** Its steps, less the agent's housekeeping. */
  work: Step[];
  errors: Errors;
  /** What the reply owns up to. */
  admission: Admission | null;
  /** The same person's next turn in the session. */
  next: Episode | undefined;
}

export interface SignalMatch {
  detail: string;
  step?: Step;
  /** How much of the signal's weight applies, up to 1 (the default). */
  strength?: number;
}

export interface Signal {
  code: string;
  label: string;
  /** What it adds to the log-odds of success, before any verdict retunes it. */
  weight: number;
  /** It vouches for a success, which is otherwise unconfirmed. */
  confirms?: true;
  find(context: SignalContext): SignalMatch | null;
}
