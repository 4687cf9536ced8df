import { type BacktestFigures, shareWithNoModel } from '../../shared/candidate.ts';
import type { FailureMode, Suggestion } from '../../shared/record.ts';
import { count, percent, plural } from '../../shared/words.ts';
import type { ShellRoutine } from './routine.ts';
import type { Summary } from './summary.ts';

/** What a suggestion's button does. */
export type Act =
  | { does: 'open'; proposal: string }
  | { does: 'bring_back'; text_hash: string }
  | { does: 'note_failure'; mode: FailureMode }
  | { does: 'improve' }
  | { does: 'write_script'; episodes: string[] };

export interface SuggestionPlan extends Suggestion {
  act: Act;
  /** What a reflex's back-test found, as a sentence. */
  record?: string;
}

/** What the inbox and the transcripts already hold for a skill that needs a patch. */
export interface Remedies {
  /** A waiting proposal that mentions the failure. */
  waiting: string | undefined;
  /** The text before the edit is exact, so it can be written back. */
  restorable: boolean;
  /** History shows, exactly, what got past the failure. */
  fixed: boolean;
}

const times = (count: number): string => (count === 1 ? 'once' : plural(count, 'time'));

function patchAct(
  { good_text }: Summary,
  mode: FailureMode,
  { waiting, restorable, fixed }: Remedies,
): Pick<SuggestionPlan, 'act' | 'action' | 'improve'> {
  if (waiting) return { action: 'Review the patch', act: { does: 'open', proposal: waiting } };
  if (good_text && restorable && mode.fault !== 'surroundings') {
    return { action: 'Undo the edit', act: { does: 'bring_back', text_hash: good_text } };
  }
  if (fixed) return { action: 'Draft a patch', act: { does: 'note_failure', mode } };
  return { action: 'Improve', act: { does: 'improve' }, improve: mode.id };
}

export function patchPlan(
  skill: string,
  summary: Summary,
  mode: FailureMode,
  remedies: Remedies,
): SuggestionPlan {
  const episodes = [...mode.episodes, ...mode.recovered_episodes];
  const trouble = [
    mode.count > 0 && `failed ${times(mode.count)}`,
    mode.recovered_count > 0 && `had to recover ${times(mode.recovered_count)}`,
  ]
    .filter(Boolean)
    .join(' and ');
  const message = `${skill} ${trouble}: ${mode.summary}`;
  return {
    id: `patch:${skill}`,
    kind: 'patch_skill',
    skill,
    message,
    episodes,
    ...patchAct(summary, mode, remedies),
  };
}

export function scriptPlan(skill: string, { commands, episodes, out_of }: ShellRoutine): SuggestionPlan {
  return {
    id: `script:${skill}`,
    kind: 'script_backed_skill',
    skill,
    message: `${skill} ran the same ${commands} commands in ${episodes.length} of its last ${out_of} error-free uses. A script would run them in one call.`,
    episodes,
    action: 'Draft a script',
    act: { does: 'write_script', episodes },
  };
}

/** A candidate, as far as a suggestion needs it. */
export interface Repetition {
  id: string;
  name: string;
  skill: string | null;
  episodes: { id: string }[];
  backtest: BacktestFigures;
  tokens_saved_per_month: number;
}

export function helperPlan({
  id,
  name,
  skill,
  episodes,
  backtest,
  tokens_saved_per_month,
}: Repetition): SuggestionPlan {
  const tokens = Math.round(tokens_saved_per_month);
  const saving = tokens > 0 ? `, and save about ${count(tokens)} tokens a month` : '';
  const record =
    backtest.answered > 0
      ? `would serve ${percent(shareWithNoModel(backtest))} of them with no model`
      : `would have got ${backtest.agreed} of ${backtest.fired} right`;
  const runs = Math.max(episodes.length, backtest.runs);
  return {
    id: `helper:${id}`,
    kind: 'deterministic_helper',
    skill: skill ?? name,
    message: `${name} has run ${plural(runs, 'time')}. A reflex ${record}${saving}.`,
    record: `Back-tested on ${plural(runs, 'run')}: it ${record}.`,
    episodes: episodes.map((episode) => episode.id),
    action: 'Review the reflex',
    act: { does: 'open', proposal: id },
  };
}
