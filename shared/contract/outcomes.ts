import { oc } from '@orpc/contract';
import { z } from 'zod';
import { DateRange } from '../date-range.ts';
import { Episode, Step } from '../episode.ts';
import { Outcome, OutcomeKind } from '../outcome.ts';

/** `confirmed` and `clean` are the two kinds of `success`; `unanswered` is one kind of `unknown`. */
export const OutcomeFilter = z.enum(['success', 'confirmed', 'clean', 'failure', 'unknown', 'unanswered']);

export const EpisodeFilter = z
  .object({
    skill: z.string(),
    cron_job: z.string(),
    outcome: OutcomeFilter,
    model: z.string(),
    platform: z.string(),
    person: z.string(),
    ...DateRange.shape,
    search: z.string(),
    ids: z.array(z.string()),
    /** Lists sub-agents' episodes too, as a trend counts them. */
    subagents: z.literal('shown'),
  })
  .partial();
export type EpisodeFilter = z.infer<typeof EpisodeFilter>;

export const EpisodeRow = z.object({
  ...Episode.pick({
    id: true,
    session_id: true,
    message_id: true,
    at: true,
    platform: true,
    cron_job: true,
    request: true,
  }).shape,
  skills: z.array(z.string()),
  ...Outcome.shape,
});
export type EpisodeRow = z.infer<typeof EpisodeRow>;

const Place = z.object({ at: z.string(), seq: z.number() });

const EpisodePage = z.object({
  episodes: z.array(EpisodeRow),
  next: Place.nullable(),
  /** Given with the first page alone. */
  total: z.number().nullable(),
});
export type EpisodePage = z.infer<typeof EpisodePage>;

const Choices = z.array(z.object({ id: z.string(), label: z.string() }));
const EpisodeFacets = z.object({
  skill: Choices,
  cron_job: Choices,
  model: Choices,
  platform: Choices,
  person: Choices,
});
export type EpisodeFacets = z.infer<typeof EpisodeFacets>;

const Question = EpisodeRow.extend({ why: z.string() });
export type Question = z.infer<typeof Question>;

const Turn = Episode.pick({ id: true, request: true });

const Timeline = z.object({
  episode: Episode.omit({ steps: true }),
  steps: z.array(
    Step.pick({ call_id: true, tool: true, args: true, said: true, duration_ms: true }).extend({
      state: z.enum(['ok', 'failed', 'denied', 'interrupted', 'no_result']),
      exit_code: z.number().nullable(),
      output: z.string(),
    }),
  ),
  outcome: Outcome,
  /** What the outcome would be with no verdict. */
  signals_say: OutcomeKind,
  previous: Turn.nullable(),
  next: Turn.nullable(),
  delegated: z.array(Turn),
});
export type Timeline = z.infer<typeof Timeline>;

const WeightsReport = z.object({
  /** The operator's verdicts that the weights learn from, and how many of them default and present weights agree with. */
  verdicts: z.number(),
  agreed_before: z.number(),
  agreed_after: z.number(),
  signals: z.array(
    z.object({
      code: z.string(),
      label: z.string(),
      default_weight: z.number(),
      weight: z.number(),
      /** Those with a verdict in which it was seen. */
      episodes: z.array(z.string()),
    }),
  ),
});
export type WeightsReport = z.infer<typeof WeightsReport>;

const OutcomeWord = OutcomeFilter.exclude(['success', 'unanswered']);

/** Another episode's outcome, before and after a verdict retuned the weights. */
const ChangedOutcome = z.object({ id: z.string(), from: OutcomeWord, to: OutcomeWord });
export type ChangedOutcome = z.infer<typeof ChangedOutcome>;

export const outcomes = {
  list: oc
    .input(
      z.object({
        filter: EpisodeFilter.default({}),
        limit: z.number().int().min(1).max(5000).default(200),
        after: Place.nullish(),
      }),
    )
    .output(EpisodePage),
  facets: oc.output(EpisodeFacets),
  timeline: oc.input(z.object({ id: z.string() })).output(Timeline),
  /** The few episodes whose verdict would change most. */
  questions: oc.output(z.array(Question)),
  /** A null outcome withdraws the operator's verdict. */
  verdict: oc
    .input(
      z.object({ id: z.string(), outcome: OutcomeKind.nullable(), reason: z.string().max(2000).optional() }),
    )
    .output(Outcome.extend({ changed: z.array(ChangedOutcome) })),
  weights: oc.output(WeightsReport),
};
