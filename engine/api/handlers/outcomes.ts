import { episodeFacets, listEpisodes } from '../../outcomes/listing.ts';
import { questionsWorthAsking } from '../../outcomes/questions.ts';
import { timelineOf } from '../../outcomes/timeline.ts';
import { recordVerdict } from '../../outcomes/verdicts.ts';
import { weightsReport } from '../../outcomes/weights.ts';
import { procedures } from '../procedure.ts';

export const outcomes = procedures.outcomes.router({
  list: procedures.outcomes.list.handler(({ context, input }) =>
    listEpisodes(context.desk, input.filter, input.limit, input.after),
  ),
  facets: procedures.outcomes.facets.handler(({ context }) => episodeFacets(context.desk)),
  timeline: procedures.outcomes.timeline.handler(({ context, input }) => timelineOf(context.desk, input.id)),
  questions: procedures.outcomes.questions.handler(({ context }) => questionsWorthAsking(context.desk)),
  verdict: procedures.outcomes.verdict.handler(
    ({ context: { desk, actor }, input: { id, outcome, reason } }) => {
      const changed = recordVerdict(desk, actor, { episode_id: id, outcome, by: 'operator', reason });
      return { ...timelineOf(desk, id).outcome, changed };
    },
  ),
  weights: procedures.outcomes.weights.handler(({ context }) => weightsReport(context.desk)),
});
