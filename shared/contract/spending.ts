import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Waste } from '../waste.ts';

export const spending = {
  waste: oc.output(z.array(Waste)),
};
