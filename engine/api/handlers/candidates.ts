import { groupBy } from '../../../shared/group-by.ts';
import { Refusal } from '../../../shared/reason.ts';
import { windowStart } from '../../../shared/time.ts';
import { episodeIdsSince, getEpisodes } from '../../episodes/episodes.ts';
import { jobNames } from '../../episodes/job-names.ts';
import { sideBySide } from '../../reflexes/verify/backtest/backtest-file.ts';
import { parseReflex, requireReflex } from '../../reflexes/program/file/parse.ts';
import { draftFromEpisode } from '../../reflexes/learn/mining/by-hand.ts';
import { listCandidates, listNotOffered } from '../../reflexes/learn/mining/candidates.ts';
import { propose } from '../../review/propose.ts';
import { backtestOf } from '../../review/reflex/backtest.ts';
import { procedures } from '../procedure.ts';

export const candidates = procedures.candidates.router({
  list: procedures.candidates.list.handler(({ context: { desk }, input }) => {
    const recent =
      input?.days === undefined ? null : new Set(episodeIdsSince(desk, windowStart(input, desk.now())));
    const names = jobNames(desk);
    return listCandidates(desk)
      .filter(({ episodes }) => !recent || episodes.some(({ id }) => recent.has(id)))
      .map((candidate) => ({ ...candidate, job_name: names.get(candidate.cron_job ?? '') ?? null }));
  }),
  notOffered: procedures.candidates.notOffered.handler(({ context }) => listNotOffered(context.desk)),
  backtest: procedures.candidates.backtest.handler(({ context, input }) => {
    const parsed = parseReflex(input.yaml);
    if (!parsed.ok) return null;
    const { cases, ...figures } = backtestOf(context.desk, parsed.file);
    const counts = [...groupBy(cases, ({ verdict }) => verdict)].map(
      ([verdict, { length }]) => [verdict, length] as const,
    );
    return {
      ...figures,
      verdicts: Object.fromEntries(counts),
      cases: cases.slice(-(input.latest ?? cases.length)),
    };
  }),
  sideBySide: procedures.candidates.sideBySide.handler(({ context: { desk }, input }) => {
    const [episode] = getEpisodes(desk, [input.episode_id]);
    if (!episode) throw new Refusal('no_episode', 'This episode has been forgotten.');
    return sideBySide(desk, requireReflex(input.yaml, 'The reflex'), episode);
  }),
  draft: procedures.candidates.draft.handler(({ context, input }) =>
    draftFromEpisode(context.desk, input.episode_id, input.constants),
  ),
  make: procedures.candidates.make.handler(({ context: { desk, actor }, input }) => {
    const { name, skill, yaml, notes } = draftFromEpisode(desk, input.episode_id, input.constants);
    return propose(desk, actor, {
      kind: 'reflex',
      subject: name,
      skill,
      files: { [`${name}.yaml`]: yaml },
      origin: actor.kind,
      summary: 'Made by hand from one episode.',
      evidence: { episodes: [input.episode_id], notes: notes.map((detail) => ({ code: 'by_hand', detail })) },
    });
  }),
});
