import { z } from 'zod';
import { Time } from './time.ts';

export const Alert = z.object({
  id: z.string(),
  alert_type: z.string(),
  subject: z.string(),
  message: z.string(),
  at: Time,
  /** The screen that shows what the alert is about, from `links.ts`. */
  link: z.string().nullable(),
});
export type Alert = z.infer<typeof Alert>;
