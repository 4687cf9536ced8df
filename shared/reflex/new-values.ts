import type { Reason } from '../reason.ts';
import type { NewValue } from './slots.ts';

/** Whether the reflex may run on these values: each is known, or a lookup will vouch for it. */
export const mayRunOn = (unknown: NewValue[] = []): boolean => unknown.every(({ lookup }) => lookup);

/** Why a request with these new values goes to the model, or why it need not. */
export function newValueReason(unknown: NewValue[]): Reason {
  const named = (values: NewValue[]) =>
    `The ${values.map(({ slot, value }) => `${slot} "${value}"`).join(' and the ')} ${values.length > 1 ? 'are' : 'is'} new`;
  return mayRunOn(unknown)
    ? {
        code: 'new_value_looked_up',
        detail: `${named(unknown)}, so the reflex goes past the step "${unknown.at(-1)?.lookup}" only if that finds it.`,
      }
    : {
        code: 'new_value',
        detail: `${named(unknown.filter(({ lookup }) => !lookup))}, so the model takes the request. If it does just what the reflex would have done, and succeeds, that is known from then on.`,
      };
}
