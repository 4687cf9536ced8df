import type { RecordedUse } from '../../engine/confidence/use.ts';

export const HOUR = 3_600_000;
const OUTCOMES = { S: 'success', F: 'failure', '?': 'unknown' } as const;

/** Hourly uses from runs such as `['SSF?', {text_hash: 'a'}]`; the first is at `HOUR`. */
export function uses(...runs: [outcomes: string, rest?: Partial<RecordedUse>][]): RecordedUse[] {
  return runs
    .flatMap(([outcomes, rest]) =>
      outcomes.split('').map((letter) => ({ outcome: OUTCOMES[letter as 'S'], ...rest })),
    )
    .map((use, index) => ({
      episode_id: `episode_${index}`,
      session_id: `session_${index}`,
      at: (index + 1) * HOUR,
      confirmed: false,
      text_hash: 'a',
      model: 'one',
      by_reflex: false,
      carried: false,
      steps: 2,
      tools: '[]',
      tool_calls: 0,
      api_calls: 1,
      duration_ms: null,
      tokens: 1000,
      cost_usd: null,
      failure: null,
      ...use,
    }));
}
