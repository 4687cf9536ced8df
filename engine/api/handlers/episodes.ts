import { requireOperator } from '../../../shared/actor.ts';
import { retention } from '../../episodes/forget.ts';
import { listSenders, markSender } from '../../episodes/people.ts';
import { indexForSearch, matchExcerpts } from '../../episodes/search.ts';
import { historySummary } from '../../episodes/summary.ts';
import { forget, wouldForget } from '../../app/forgetting.ts';
import { conversationOf } from '../../outcomes/conversation.ts';
import { procedures } from '../procedure.ts';

export const episodes = procedures.episodes.router({
  conversation: procedures.episodes.conversation.handler(({ context, input }) =>
    conversationOf(context.desk, input.id),
  ),
  matches: procedures.episodes.matches.handler(({ context, input }) =>
    matchExcerpts(context.desk, input.ids, input.search),
  ),
  senders: procedures.episodes.senders.handler(({ context }) => listSenders(context.desk)),
  markSender: procedures.episodes.markSender.handler(({ context: { desk, actor }, input }) =>
    markSender(desk, actor, input, input.owner),
  ),
  summary: procedures.episodes.summary.handler(({ context }) => historySummary(context.desk)),
  setRetention: procedures.episodes.setRetention.handler(({ context: { desk, actor }, input }) => {
    requireOperator(actor, 'change how long history is kept');
    retention.change(desk, actor, input);
  }),
  wouldForget: procedures.episodes.wouldForget.handler(({ context, input }) =>
    wouldForget(context.desk, input),
  ),
  forget: procedures.episodes.forget.handler(({ context: { desk, actor, session }, input }) =>
    forget(desk, actor, input, () => session.refresh()),
  ),
  completeSearch: procedures.episodes.completeSearch.handler(
    ({ context }) => void indexForSearch(context.desk),
  ),
});
