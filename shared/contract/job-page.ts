import { oc } from '@orpc/contract';
import { z } from 'zod';
import { ReflexState } from '../reflex/file.ts';
import { Time } from '../time.ts';

/** Outputs with the same exit code and the same shapes of line. */
export const OutputKind = z.object({
  runs: z.number(),
  silent_runs: z.number(),
  exit_code: z.number().nullable(),
  /** The start of the latest. */
  example: z.string(),
  at: Time,
  episode_id: z.string().nullable(),
  /** The lines whose numbers varied, each with its range in its place. */
  ranges: z.array(z.string()),
});
export type OutputKind = z.infer<typeof OutputKind>;

/** What one of a job's usual steps, or its script, gave in the latest runs. */
export const UsualOutput = z.object({
  /** A command or a tool; or, with `is_step` false, a name in words. */
  source: z.string(),
  is_step: z.boolean(),
  runs: z.number(),
  /** The commonest first. Runs that they leave over had rarer outputs, or ones that were cut or masked. */
  kinds: z.array(OutputKind),
});
export type UsualOutput = z.infer<typeof UsualOutput>;

export const JobReflex = z.discriminatedUnion('status', [
  z.object({ status: z.literal('approved'), name: z.string(), state: ReflexState, detail: z.string() }),
  z.object({
    status: z.literal('offered'),
    proposal_id: z.string(),
    detail: z.string(),
    share_with_no_model: z.number().nullable(),
    tokens_saved_per_month: z.number(),
  }),
  z.object({ status: z.literal('none'), detail: z.string() }),
]);
export type JobReflex = z.infer<typeof JobReflex>;

const OfJob = z.object({ id: z.string().min(1) });

/** What a job's page shows beyond its health. */
export const jobPage = {
  usualOutputs: oc.input(OfJob).output(z.array(UsualOutput)),
  /** A run's report and error, whole. */
  output: oc
    .input(OfJob.extend({ run: z.string(), at: z.iso.datetime() }))
    .output(z.object({ report: z.string().nullable(), error: z.string().nullable() })),
  reflex: oc.input(OfJob).output(JobReflex),
};
