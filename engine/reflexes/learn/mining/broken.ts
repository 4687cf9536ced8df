import type { Episode } from '../../../../shared/episode.ts';
import { isProviderError } from '../../../hermes/provider-error.ts';

/** Whether the run shows something other than the model doing its work: it was cut off, began without what it needs, or cannot be read. */
export function isBrokenRun({ ending, reply, notices, inputs, unknown_shape }: Episode): boolean {
  return (
    ending !== 'replied' ||
    isProviderError(reply ?? '') ||
    notices.length > 0 ||
    unknown_shape !== null ||
    inputs.some(({ failed }) => failed)
  );
}
