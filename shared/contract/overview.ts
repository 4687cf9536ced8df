import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Overview } from '../overview.ts';

const id = z.string().min(1);

export const overview = {
  read: oc.output(Overview),
  /** The operator is looking at it. */
  visit: oc.output(z.void()),
  snooze: oc.input(z.object({ id, days: z.number().int().min(1).max(365) })).output(z.void()),
  unsnooze: oc.input(z.object({ id })).output(z.void()),
};
