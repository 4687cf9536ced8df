import type { ChangedOutcome } from '../../shared/contract/outcomes.ts';
import { links } from '../../shared/links.ts';
import { changesInWords } from '../../shared/outcome.ts';
import { toast } from '../ui/toast.ts';

/** Says that a verdict was taken, with a link to the other episodes that it changed. */
export function toastVerdict(message: string, changed: ChangedOutcome[], undo?: () => unknown): void {
  if (changed.length === 0) return toast(message, { undo });
  const href = links.episodes({ ids: changed.map(({ id }) => id) });
  toast(message, { undo, link: { label: changesInWords(changed), href } });
}
