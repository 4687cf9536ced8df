import { onTestFinished } from 'vitest';
import { getEpisodes } from '../../engine/episodes/episodes.ts';
import { readHistory } from '../../engine/episodes/read-history.ts';
import type { Desk } from '../../engine/store/desk.ts';
import { WHOLE_PASS } from '../../engine/store/pass.ts';
import type { Episode } from '../../shared/episode.ts';
import { type TestDesk, testDesk } from './desk.ts';
import { StateWriter } from './state-writer.ts';

export { WHOLE_PASS };

/** Reads the home, and returns every episode by session and position. */
export function readEpisodes(desk: Desk): Episode[] {
  const [problem] = readHistory(desk, WHOLE_PASS).problems ?? [];
  if (problem) throw new Error(problem.message);
  return getEpisodes(
    desk,
    desk.store.sql<string>('SELECT id FROM episodes ORDER BY session_id, position').pluck().all(),
  );
}

/** A desk on an empty home whose `state.db` is held open, as by a running Hermes of that version. */
export function writtenHome(version?: string): TestDesk & { hermes: StateWriter; read: () => Episode[] } {
  const test = testDesk();
  const hermes = new StateWriter(test.home, version);
  onTestFinished(() => void hermes.db.close());
  return { ...test, hermes, read: () => readEpisodes(test.desk) };
}
