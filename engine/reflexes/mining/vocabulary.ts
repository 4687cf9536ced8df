import type { Episode } from '../../../shared/episode.ts';
import type { Desk } from '../../store/desk.ts';
import { traceOf } from '../compiling/trace.ts';
import type { Circumstances } from '../matching/matcher.ts';
import { fold } from '../matching/tokens.ts';

/** What follows is more often pasted than typed. */
const TYPED_LENGTH = 300;
const LOWER_CASE_WORD = /(?<![\p{L}\p{N}_@/.-])\p{Ll}{3,24}(?![\p{L}\p{N}_@/-]|\.\p{L})/gu;

/** A value, even a name typed in a hurry, goes on into a step's arguments. An ordinary word stays behind. */
function ordinaryWordsIn(episode: Episode): string[] {
  const { moves, errors } = traceOf(episode);
  const values = [...moves, ...errors].flatMap(({ parts }) =>
    parts.flatMap(({ text, leads }) => {
      const isSubcommand = leads && parts.length > 1 && !text.includes(' ');
      return isSubcommand || text.length > TYPED_LENGTH || text.includes('/') ? [] : [text];
    }),
  );
  const passed = fold(values.join(' '));
  const words = episode.request.slice(0, TYPED_LENGTH).match(LOWER_CASE_WORD) ?? [];
  return [...new Set(words.map(fold))].filter((word) => !passed.includes(word));
}

export function noteWords({ store }: Desk, person: string, episode: Episode): void {
  store
    .sql(
      `INSERT INTO ordinary_words SELECT @person, value, @at, @id FROM json_each(@words) WHERE true
       ON CONFLICT DO UPDATE SET at = excluded.at, episode_id = excluded.episode_id WHERE excluded.at < at`,
    )
    .run({ person, at: episode.at, id: episode.id, words: JSON.stringify(ordinaryWordsIn(episode)) });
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
