import type { Episode } from '../../../../shared/episode.ts';
import { isProviderError } from '../../../outcomes/wording/admission.ts';

/** Whether the run shows something other than the model doing its work: it was cut off, or began without what it needs. */
export function isBrokenRun({ ending, reply, notices, inputs }: Episode): boolean {
  return (
    ending !== 'replied' ||
    isProviderError(reply ?? '') ||
    notices.length > 0 ||
    inputs.some(({ failed }) => failed)
  );
}
