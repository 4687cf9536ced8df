import { describe, expect, it } from 'vitest';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun, draftsOf, served } from '../../../../e2e/support/mining.ts';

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
