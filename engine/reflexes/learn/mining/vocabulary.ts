import type { Episode, Step } from '../../../../shared/episode.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { invocationsOf } from '../../../steps/invocations.ts';
import { isHousekeeping } from '../../../steps/role.ts';
import type { Desk } from '../../../store/desk.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { fold } from '../../match/tokens.ts';

/** What follows is more often pasted than typed. */
const TYPED_LENGTH = 300;
const MOST_REREAD = 20;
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
function ordinaryWordsIn({ request, steps }: Episode): string[] {
  const typed = request.slice(0, TYPED_LENGTH).match(LOWER_CASE_WORD)?.map(fold) ?? [];
  const passed = typed.length > 0 ? fold(steps.flatMap(valuesIn).join(' ')) : '';
  return [...new Set(typed)].filter((word) => !passed.includes(word));
}

/** Keeps the first time that each person used each ordinary word. */
export function noteWords({ store }: Desk, spoken: { person: string | null; episode: Episode }[]): void {
  const note = store.sql(
    `INSERT INTO ordinary_words VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET at = excluded.at, episode_id = excluded.episode_id WHERE excluded.at < at`,
  );
  // Oldest first, so that a word is written once.
  const inOrder = spoken.toSorted((a, b) => Date.parse(a.episode.at) - Date.parse(b.episode.at));
  for (const [person, turns] of groupBy(inOrder, (each) => each.person)) {
    if (person === null) continue;
    const noted = new Set<string>();
    for (const { episode } of turns) {
      for (const word of ordinaryWordsIn(episode)) {
        if (!noted.has(word)) note.run(person, word, episode.at, episode.id);
        noted.add(word);
      }
    }
  }
}

export interface TypedWord {
  person: string;
  word: string;
}

/** Drops the words that this episode was the first to show, and returns them. */
export function forgetWords({ store }: Desk, episodeId: string): TypedWord[] {
  return store
    .sql<TypedWord>('DELETE FROM ordinary_words WHERE episode_id = ? RETURNING person, word')
    .all(episodeId);
}

/** Learns dropped words again from the requests that remain, or a value would get past a doubt that a fresh index has. */
export function relearnWords(desk: Desk, dropped: TypedWord[]): void {
  const { store } = desk;
  const isKnown = store.sql('SELECT 1 FROM ordinary_words WHERE person = @person AND word = @word');
  const holding = store
    .sql<string>(
      `SELECT episode_id FROM filed_requests WHERE person = @person AND instr(key, @word) ORDER BY at LIMIT ${MOST_REREAD}`,
    )
    .pluck();
  for (const each of dropped) {
    if (isKnown.get(each)) continue;
    noteWords(
      desk,
      getEpisodes(desk, holding.all(each)).map((episode) => ({ person: each.person, episode })),
    );
  }
}

export function vocabularyOf({ store }: Desk): Circumstances['vocabulary'] {
  return (person, word, before) =>
    store
      .sql('SELECT 1 FROM ordinary_words WHERE person = ? AND word = ? AND at < ?')
      .get(person, word, before.toISOString()) !== undefined;
}
