import { type Reason, Refusal } from '../../../shared/reason.ts';

export type Attempt<T> = ({ ok: true } & T) | { ok: false; reason: Reason };

/** Stepping never throws for bad values: a refusal becomes the reason why the model takes the request. */
export function attempt<T extends object>(work: () => T): Attempt<T> {
  try {
    return { ok: true, ...work() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ok: false, reason: { code: error.code, detail: error.message } };
  }
}
