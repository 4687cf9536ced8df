import { requireOperator } from '../../../shared/actor.ts';
import { retention } from '../../episodes/forget.ts';
import { listSenders, markSender } from '../../episodes/people.ts';
import { indexForSearch } from '../../episodes/search.ts';
import { historySummary } from '../../episodes/summary.ts';
import { forget, wouldForget } from '../../app/forgetting.ts';
import { api } from '../procedure.ts';

export const episodes = api.episodes.router({
  senders: api.episodes.senders.handler(({ context }) => listSenders(context.desk)),
  markSender: api.episodes.markSender.handler(({ context: { desk, actor }, input }) =>
    markSender(desk, actor, input, input.owner),
  ),
  summary: api.episodes.summary.handler(({ context }) => historySummary(context.desk)),
  setRetention: api.episodes.setRetention.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'change how long history is kept');
    retention.change(desk, actor, input);
  }),
  wouldForget: api.episodes.wouldForget.handler(({ context, input }) => wouldForget(context.desk, input)),
  forget: api.episodes.forget.handler(({ context: { desk, actor, session }, input }) =>
    forget(desk, actor, input, () => session.refresh()),
  ),
  completeSearch: api.episodes.completeSearch.handler(({ context }) => void indexForSearch(context.desk)),
});
