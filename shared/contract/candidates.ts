import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Backtest, HandDraft, ListedCandidate, NotOffered, SideBySide, CaseVerdict } from '../candidate.ts';
import { Proposal } from '../proposal.ts';
import { Window } from '../time.ts';

const FromEpisode = z.object({
  episode_id: z.string(),
  /** Suggested values that are to stay as they are. */
  constants: z.array(z.string()).default([]),
});

/** `cases` may be only the latest, of a job's thousands; `verdicts` counts them all. */
export const BacktestView = Backtest.extend({ verdicts: z.partialRecord(CaseVerdict, z.number()) });
export type BacktestView = z.infer<typeof BacktestView>;

export const candidates = {
  /** A window keeps those that ran in it; their evidence is always all of history. */
  list: oc.input(Window.optional()).output(z.array(ListedCandidate)),
  notOffered: oc.output(z.array(NotOffered)),
  /** Null while the text is not a valid reflex file. */
  backtest: oc
    .input(z.object({ yaml: z.string(), latest: z.int().positive().optional() }))
    .output(BacktestView.nullable()),
  sideBySide: oc.input(z.object({ yaml: z.string(), episode_id: z.string() })).output(SideBySide),
  /** What "Make this a reflex" would propose. */
  draft: oc.input(FromEpisode).output(HandDraft),
  make: oc.input(FromEpisode).output(Proposal),
};
