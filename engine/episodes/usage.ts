import type { Episode } from '../../shared/episode.ts';
import type { Transcript } from '../hermes/transcript.ts';
import type { TurnTokens } from './plugin-notes.ts';

type Usage = Pick<Episode, 'tokens' | 'cost_usd' | 'usage_exact'>;

export function countedTokens({ turns, kind }: Transcript, notes: TurnTokens[]): (number | undefined)[] {
  const counted = new Array<number | undefined>(turns.length).fill(undefined);
  for (const note of notes) {
    // A job's session holds one run, however soon that ended.
    const i = Math.max(
      kind === 'cron' ? 0 : -1,
      turns.findLastIndex((turn) => Math.floor(turn.at * 1000) <= Date.parse(note.at)),
    );
    if (i >= 0) counted[i] = (counted[i] ?? 0) + note.tokens;
  }
  return counted;
}

/** Hermes counts tokens and cost per session. What the plugin did not count is shared out by model calls. */
export function usageByTurn(transcript: Transcript, notes: TurnTokens[]): Usage[] {
  const { turns, tokens: total, costUsd } = transcript;
  const counted = countedTokens(transcript, notes);
  const sharing = turns.filter((turn, i) => counted[i] === undefined && turn.modelCalls > 0);
  const calls = sharing.reduce((sum, turn) => sum + turn.modelCalls, 0);
  const left = Math.max(
    0,
    counted.reduce<number>((rest, tokens) => rest - (tokens ?? 0), total),
  );
  return turns.map((turn, i) => {
    const own = counted[i] ?? (turn.modelCalls === 0 ? 0 : undefined);
    if (own === undefined && total === 0) return { tokens: null, cost_usd: null, usage_exact: false };
    const tokens = own ?? Math.round((left * turn.modelCalls) / calls);
    return {
      tokens,
      cost_usd: costUsd === null ? null : costUsd * Math.min(1, tokens / Math.max(total, 1)),
      usage_exact: own !== undefined || sharing.length === 1,
    };
  });
}
