import type { Reason } from '../../../shared/reason.ts';

/** What a slot makes of some text: the value that the steps get, or why it is none. */
export type SlotReading = { value: string } | { reason: Reason };

/** What is known of the text around a value. */
export interface Setting {
  now: Date;
  timeZone?: string | undefined;
  /** False when the request is all in one letter case. */
  cased?: boolean;
  quoted?: boolean;
  /** The value begins the request, so its first capital may be only the sentence's. */
  opens?: boolean;
  /** The words of the reflex's own phrasings: in a value they mean that it has been cut wrongly. */
  ownWords?: Set<string>;
  /** The request called the reflex by name, and gave the value as `slot=value`. */
  byName?: boolean;
  /** The words beside the value may be part of it. */
  isLoose?: boolean;
  /** The spelling in which the slot has learned this value, if it has. */
  learned?: ((value: string) => string | undefined) | undefined;
}

export function outside(value: string, why: string): Reason {
  const shown = value.length > 60 ? `${value.slice(0, 60)}…` : value;
  return { code: 'outside_limits', detail: `"${shown}" ${why}.` };
}
