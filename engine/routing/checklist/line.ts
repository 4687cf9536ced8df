import type { Line, Remedy } from '../../../shared/checklist.ts';

export type Standing = Omit<Line, 'id'>;

const inState =
  (state: Line['state']) =>
  (detail: string, remedy: Remedy | null = null): Standing => ({ state, detail, remedy });

export const done = inState('done');
export const todo = inState('todo');
export const waiting = inState('waiting');
