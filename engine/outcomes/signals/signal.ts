import type { Episode, Step } from '../../../shared/episode.ts';
import type { Errors } from '../step-errors.ts';
import type { Reaction } from '../wording/reaction.ts';
import type { Admission } from './admission.ts';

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
  /** How that turn took this one. */
  reaction: Reaction | undefined;
  /** Names work that the job's earlier runs did, and this one did not. */
  leftOut: string | null;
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
  /** The person took issue with the work. Only the operator can then call it a success, so it is never mined. */
  disputes?: true;
  find(context: SignalContext): SignalMatch | null;
}

/** Turns a classifier's chance into a strength: 0 up to `from`, 1 from `to`, and in proportion between. */
export function ramp(chance: number, from: number, to: number): number {
  return Math.round(100 * Math.min(1, Math.max(0, (chance - from) / (to - from)))) / 100;
}
