import type { ChecklistLine, Remedy } from '../../../shared/checklist.ts';

export type LineStatus = Omit<ChecklistLine, 'id'>;

const inState =
  (state: ChecklistLine['state']) =>
  (detail: string, remedy: Remedy | null = null): LineStatus => ({ state, detail, remedy });

export const done = inState('done');
export const todo = inState('todo');
export const waiting = inState('waiting');
