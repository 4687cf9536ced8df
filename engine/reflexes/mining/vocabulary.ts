import type { Episode, Step } from '../../../shared/episode.ts';
import { invocationsOf } from '../../outcomes/command.ts';
import { isHousekeeping } from '../../outcomes/step-role.ts';
import type { Desk } from '../../store/desk.ts';
import type { Circumstances } from '../matching/matcher.ts';
import { fold } from '../matching/tokens.ts';

/** What follows is more often pasted than typed. */
const TYPED_LENGTH = 300;
const LOWER_CASE_WORD = /(?<![\p{L}\p{N}_@/.-])\p{Ll}{3,24}(?![\p{L}\p{N}_@/-]|\.\p{L})/gu;

/** The arguments that could be values: no subcommand, path or prose. */
function valuesIn(step: Step): string[] {
  if (isHousekeeping(step)) return [];
  const given =
    step.tool === 'terminal'
      ? invocationsOf(step).flatMap(({ args }) =>
          args.length > 1 && /^[a-z-]+$/.test(args[0] ?? '') ? args.slice(1) : args,
        )
      : Object.values(step.args).filter((value) => typeof value === 'string');
  return given.filter((text) => text.length <= TYPED_LENGTH && !text.includes('/'));
}

/** A value, even a name typed in a hurry, goes on into a step's arguments. An ordinary word stays behind. */
export function noteWords({ store }: Desk, person: string, { id, at, request, steps }: Episode): void {
  const typed = new Set(request.slice(0, TYPED_LENGTH).match(LOWER_CASE_WORD)?.map(fold));
  const isKnown = store.sql('SELECT 1 FROM ordinary_words WHERE person = ? AND word = ? AND at <= ?');
  const fresh = [...typed].filter((word) => !isKnown.get(person, word, at));
  if (fresh.length === 0) return;
  const passed = fold(steps.flatMap(valuesIn).join(' '));
  for (const word of fresh.filter((each) => !passed.includes(each)))
    store.sql('INSERT OR REPLACE INTO ordinary_words VALUES (?, ?, ?, ?)').run(person, word, at, id);
}

export function forgetWords({ store }: Desk, episodeId: string): void {
  store.sql('DELETE FROM ordinary_words WHERE episode_id = ?').run(episodeId);
}

export function vocabularyOf({ store }: Desk): Circumstances['vocabulary'] {
  return (person, word, before) =>
    store
      .sql('SELECT 1 FROM ordinary_words WHERE person = ? AND word = ? AND at < ?')
      .get(person, word, before.toISOString()) !== undefined;
}
