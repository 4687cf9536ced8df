import { describe, expect, it } from 'vitest';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun, draftsOf, served } from '../../../../e2e/support/mining.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { minePatterns } from './patterns.ts';

const UNITS = ['nginx', 'redis', 'caddy'];
const restart = (unit: string) => sh(`systemctl restart ${unit}`);
const bounces = () => UNITS.map((unit) => episode(`bounce ${unit}`, [restart(unit)]));

describe('a condition that the model judged', () => {
  const ifDown = (unit: string, exit = 0) =>
    episode(`bounce ${unit} if it is down`, [sh(`systemctl status ${unit}`, 'dead', exit), restart(unit)]);

  it.each([0, 3])('is no phrasing of the plain task, when the look exited with %i', (exit) => {
    expect(draftsOf([...bounces(), ifDown('exim', exit)])[0]?.file.when.requests).toEqual([
      'bounce {{text}}',
    ]);
  });

  it('ends the reflex after the look, though the model always went on to act', () => {
    const drafts = draftsOf(UNITS.map((unit) => ifDown(unit)));
    expect(served(drafts, 'bounce exim if it is down')).toEqual(['systemctl status exim']);
  });

  it('leaves a job’s answer to the model, though the condition was never met', () => {
    const request = 'Check the disk. If it is over 90%, run ./alert.';
    const runs = [5, 6, 7].map((n) =>
      cronRun(n, [sh('./disk', `disk 4${n}%`)], { request, reply: `disk 4${n}%` }),
    );
    expect(draftsOf(runs)[0]?.file.answer).toBe('model');
  });

  it('does not cut a job that has taken the same steps ten times', () => {
    const request = 'Publish the feed. Say so if anything is odd.';
    const runs = Array.from({ length: 10 }, (_, n) =>
      cronRun(n + 1, [sh('./fetch'), sh('./publish')], { request }),
    );
    expect(served(draftsOf(runs.slice(0, 3)), request)).toEqual(['./fetch']);
    expect(served(draftsOf(runs), request)).toEqual(['./fetch', './publish']);
  });
});

describe('a phrasing', () => {
  const learned = (request: string, position: number) =>
    draftsOf([...bounces(), episode(request, [restart('exim')], { position })])[0]?.file.when.requests
      .length === 2;

  it.each(['I meant exim', 'use exim', 'exim next', 'sounds good, take exim'])(
    'is not learned from "%s" in mid-conversation',
    (request) => expect(learned(request, 2)).toBe(false),
  );

  it('is not learned from a follow-up that opens a session', () => {
    expect(learned('same for exim', 0)).toBe(false);
  });

  it.each(['restart exim', 'give exim a kick'])('is learned from "%s" in mid-conversation', (request) =>
    expect(learned(request, 2)).toBe(true),
  );
});

describe('a value that was the same only because the runs were close', () => {
  const mined = (request: string, command: string, days: number[], rest: Partial<Episode> = {}) =>
    minePatterns(
      days.map((day) =>
        episode(request, [sh(command)], { at: new Date(2026, 2, day, 9).toISOString(), ...rest }),
      ),
      { person: 'owner' },
    );

  it.each<[string, string, number[]]>([
    ['sales for last month', './sales --month February', [10, 11, 12]],
    ['sales for last month', './sales --from 2026-02-01 --to 2026-02-28', [10, 11, 12]],
    ['sales for this week', './sales --from 2026-03-09', [10, 11, 12]],
    ['sales for this week', './sales --from 2026-03-09', [10, 10, 10]],
    ['sales for this quarter', './sales --quarter Q1', [10, 11, 12]],
    ['sales for this year', './sales --year 2026', [2, 15, 28]],
  ])('is no constant: %s, %s', (request, command, days) => {
    expect(mined(request, command, days)).toMatchObject({
      drafts: [],
      refused: [{ reason: { code: 'improvised' } }],
    });
  });

  it('is no constant where one conversation supplied it', () => {
    const talk = { session_id: 'one', position: 2 };
    expect(mined('show the ticket', './jira view OPS-41', [10, 10, 10], talk).drafts).toEqual([]);
  });

  it.each([
    ['sales since launch', './sales --from 2026-01-26'],
    ['sales for February', './sales --month February'],
    ['note that I worked today', './tally hours-2026.csv'],
  ])('leaves a lasting one alone: %s', (request, command) => {
    expect(served(mined(request, command, [2, 15, 28]).drafts, request)).toEqual([command]);
  });
});
