import { groupBy } from '../../../shared/group-by.ts';
import { plural } from '../../../shared/words.ts';
import type { Desk } from '../../store/desk.ts';

const LATEST_EPISODES = 50;
const LATEST_DECISIONS = 200;
/** Hermes stamps a request a little before or after it tells the plugin. */
const SLACK_MS = { sameSession: 120_000, anySession: 5000 };

interface Request {
  at: string;
  session_id: string;
  platform: string;
}

/** Compaction may give a turn another session, so a decision at the same moment counts too. */
function isAbout(decision: Request, episode: Request): boolean {
  const after = Date.parse(decision.at) - Date.parse(episode.at);
  return decision.session_id === episode.session_id
    ? after > -SLACK_MS.sameSession
    : decision.platform === episode.platform && Math.abs(after) < SLACK_MS.anySession;
}

/**
 * Says so if Hermes's latest requests did not come through the plugin. An idle Hermes is not silence. Each platform
 * is looked at apart, since a gateway that was never restarted goes on beside a terminal that has the plugin.
 */
export function silenceOf({ store }: Desk): { since: string; detail: string } | null {
  const decisions = store
    .sql<Request>('SELECT at, session_id, platform FROM decisions ORDER BY seq DESC LIMIT ?')
    .all(LATEST_DECISIONS);
  const installed = store
    .sql<string>(
      "SELECT at FROM audit WHERE subject = 'plugin' AND action = 'install_plugin' ORDER BY seq DESC",
    )
    .pluck()
    .get();
  const oldest = decisions[LATEST_DECISIONS - 1]?.at ?? '';
  const from = installed && installed > oldest ? installed : oldest;
  const episodes = store
    .sql<Request>(
      "SELECT at, session_id, platform FROM episode_rows WHERE at > ? AND +kind <> 'subagent' ORDER BY at DESC LIMIT ?",
    )
    .all(from, LATEST_EPISODES);
  const unheard = [...groupBy(episodes, ({ platform }) => platform).values()].flatMap((own) => {
    const heard = own.findIndex((episode) => decisions.some((decision) => isAbout(decision, episode)));
    const missed = heard < 0 ? own : own.slice(0, heard);
    // One alone, with others heard since, was probably a run in safe mode.
    return missed.length > 1 || missed[0] === episodes[0] ? missed : [];
  });
  const since = decisions.find(({ platform }) => platform === unheard[0]?.platform)?.at ?? from;
  if (unheard.length === 0) return null;
  const platforms = [...new Set(unheard.map(({ platform }) => platform))].join(', ');
  const count = `${episodes.length === LATEST_EPISODES ? 'at least ' : ''}${plural(unheard.length, 'request')}`;
  return {
    since,
    detail: `Hermes has taken ${count} (${platforms}) without a word from the plugin. It loads plugins as it starts, and none in safe mode: restart it, and its gateway.`,
  };
}
