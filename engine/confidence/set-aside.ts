import type { Episode } from '../../shared/episode.ts';
import { Memo } from '../../shared/memo.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import type { Desk } from '../store/desk.ts';
import { instructionsIn, partsIn } from './blame.ts';

const OF_SKILL = 'INDEXED BY uses_by_episode SET failure = NULL';
const WHERE = "WHERE episode_id = ? AND kind = 'skill' AND name = ?";

// A cron job loads the same long text on every run.
const read = new Memo<ReturnType<typeof instructionsIn>>(600);

/** Takes an episode's outcome and error off the uses of those skills that are not answerable for it. */
export function setAsideBystanders({ store }: Desk, episode: Episode): void {
  const outcome = store
    .sql<OutcomeKind>('SELECT outcome FROM outcomes WHERE episode_id = ?')
    .pluck()
    .get(episode.id);
  if (!outcome || outcome === 'unknown' || episode.skills.length === 0) return;
  const body = store.sql<string>('SELECT text FROM skill_text_bodies WHERE hash = ?').pluck();
  const skills = episode.skills.map(({ name, via, text_hash }) => ({
    name,
    via,
    ...read.get(text_hash ?? '', () => instructionsIn(body.get(text_hash) ?? '')),
  }));
  partsIn(episode, outcome, skills).forEach((part, index) => {
    if (part === 'answerable') return;
    const unjudged = part === 'none' || outcome === 'failure';
    store
      .sql(`UPDATE uses ${OF_SKILL}${unjudged ? ", outcome = 'unknown', confirmed = 0" : ''} ${WHERE}`)
      .run(episode.id, skills[index]?.name);
  });
}
