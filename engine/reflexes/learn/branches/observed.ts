import type { Values } from '../../../../shared/reflex/template.ts';

/** One past run, as the learner sees it. */
export interface Observed {
  id: string;
  at: Date;
  /** By step id or input name. */
  sources: Record<string, { output: string; exit: number | null; whole: boolean }>;
  /** Slots, clock values and captures. */
  known: Values;
  reply: string | null;
  /** The model went on to change something beyond these steps. */
  acted: boolean;
  /** Its only acts were code of its own making, after which it was silent: digging, if nothing explains when it did. */
  probed?: boolean;
  /** It took no other step, so its reply rests on these outputs alone. */
  lean: boolean;
  /** It was judged a failure. */
  failed?: boolean;
  /** An approved reflex left it to the model. */
  handedOver?: boolean;
}

export interface Learning {
  /** Inputs first, then step ids in their order. */
  sources: string[];
  /** The job's prompt, or the chat's requests. */
  prompt?: string;
  /** The runs follow one another, as a cron job's do, so each can be compared with the last. */
  periodic: boolean;
  /** How many more runs a reflex answered. They were routine, but show nothing of the model. */
  served?: number;
  /** Texts that later steps take from the output: typed, but held to no range. */
  free?: string[];
  /** The sources that a write follows. Their numbers stay in the range seen, even if the answer prints them. */
  held?: string[];
  /** Gives the name of the clock value with this format, for an answer that tells the date or the time. */
  nameClock?: (format: string) => string;
  timeZone?: string;
}
