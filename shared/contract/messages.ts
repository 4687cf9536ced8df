import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Time } from '../time.ts';

/** As `hermes send --to` takes it. A platform alone means its home channel. */
export const SendTarget = z
  .string()
  .trim()
  .max(200)
  .regex(/^[a-z][\w-]*(:\P{Cc}+)?$/iu, 'Give a platform, or a platform and a chat: telegram, discord:#ops.');

export const SendFailure = z.object({ at: Time, error: z.string(), tries: z.number(), retry_at: Time });
export type SendFailure = z.infer<typeof SendFailure>;

export const MessageStatus = z.object({
  on: z.boolean(),
  target: z.string().nullable(),
  last_sent_at: Time.nullable(),
  /** Set while a message is waiting because it could not be sent. */
  failure: SendFailure.nullable(),
  /** The plugin is in place, so messages go out while the gateway runs, with the app closed. */
  through_gateway: z.boolean(),
});
export type MessageStatus = z.infer<typeof MessageStatus>;

export const TargetChoice = z.object({ target: z.string(), label: z.string() });
export type TargetChoice = z.infer<typeof TargetChoice>;

const Where = z.object({ target: SendTarget.optional() });

/** Messages through `hermes send` when an incident opens or ends. With no `target`, the last one stands. */
export const messages = {
  status: oc.output(MessageStatus),
  /** Starts Hermes, so it takes seconds. */
  targets: oc.output(z.array(TargetChoice)),
  change: oc.input(Where.extend({ on: z.boolean() })).output(MessageStatus),
  test: oc.input(Where).output(z.object({ target: z.string() })),
};
