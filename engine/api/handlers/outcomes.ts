import { episodeFacets, listEpisodes } from '../../outcomes/listing.ts';
import { questionsWorthAsking } from '../../outcomes/questions.ts';
import { timelineOf } from '../../outcomes/timeline.ts';
import { recordVerdict } from '../../outcomes/verdicts.ts';
import { weightsReport } from '../../outcomes/weights.ts';
import { api } from '../procedure.ts';

export const outcomes = api.outcomes.router({
  list: api.outcomes.list.handler(({ context, input }) =>
    listEpisodes(context.desk, input.filter, input.limit, input.after),
  ),
  facets: api.outcomes.facets.handler(({ context }) => episodeFacets(context.desk)),
  timeline: api.outcomes.timeline.handler(({ context, input }) => timelineOf(context.desk, input.id)),
  questions: api.outcomes.questions.handler(({ context }) => questionsWorthAsking(context.desk)),
  verdict: api.outcomes.verdict.handler(({ context: { desk, actor }, input: { id, outcome, reason } }) => {
    recordVerdict(desk, actor, { episode_id: id, outcome, by: 'operator', reason });
    return timelineOf(desk, id).outcome;
  }),
  weights: api.outcomes.weights.handler(({ context }) => weightsReport(context.desk)),
});
