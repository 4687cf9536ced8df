import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { E2E } from '../../e2e/support/homes.ts';
import { recordedTurns } from '../../e2e/support/truth.ts';
import { Episode } from '../../shared/episode.ts';
import { changedEpisodes } from './episodes.ts';
import { readHistory } from './read-history.ts';

function read(name: string) {
  const { desk, home } = testDesk(name);
  expect(readHistory(desk, { shouldYield: () => false, progress: () => {} }).problems).toEqual([]);
  const episodes = changedEpisodes(desk, { after: 0, through: Infinity })
    .map((episode) => Episode.parse(episode))
    .filter((episode) => episode.kind !== 'subagent')
    .sort((a, b) => a.message_id - b.message_id);
  return { episodes, turns: recordedTurns(home) };
}

describe.each(readdirSync(join(E2E, 'homes')))('the home recorded as %s', (name) => {
  test('has one episode for each turn, with its words, its calls and whether it was undone', () => {
    const { episodes, turns } = read(name);
    expect(
      episodes.map((e) => [e.session_id, e.message_id, e.request, e.steps.map((step) => step.call_id)]),
    ).toEqual(
      turns.map((t) => [t.session_id, t.user_message_id, t.instruction, t.calls.map((call) => call.id)]),
    );
    // Hermes 0.10 records neither an undo nor a second attempt.
    if (name.startsWith('v0.10')) return;
    const retried = turns.map((_, i) => turns[i + 1]?.retry ?? false);
    expect(episodes.map((e) => e.retried)).toEqual(retried);
    // From 0.22, `/retry` undoes the first attempt.
    const undone = turns.map((t, i) => t.undone || (name >= 'v0.22' && retried[i]));
    expect(episodes.map((e) => e.undone)).toEqual(undone);
  });

  test('names the skills of at least 98% of its turns, and how they were loaded', () => {
    const { episodes, turns } = read(name);
    const wrong = turns.flatMap((turn, i) => {
      const found = episodes[i]?.skills.map(({ name, via }) => ({ name, via }));
      const visible = turn.skills.filter((skill) => skill.via !== 'preload');
      return JSON.stringify(found) === JSON.stringify(visible)
        ? []
        : [{ request: turn.instruction, found, visible }];
    });
    expect(wrong.length / turns.length, JSON.stringify(wrong)).toBeLessThanOrEqual(0.02);
  });
});
