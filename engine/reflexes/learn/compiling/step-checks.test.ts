import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf, playedOn, served } from '../../../../e2e/support/mining.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { draftFromOne } from './from-one.ts';

const VENT = 'vent the greenhouse as needed';
const vented = (degrees: number): Episode =>
  episode(VENT, [sh('./thermo', `air ${degrees} C`), sh('./vent open', 'open')], {
    reply: `${degrees} C, vent open.`,
  });
const leftShut = (degrees: number): Episode =>
  episode(VENT, [sh('./thermo', `air ${degrees} C`)], { reply: `${degrees} C.` });

describe('a write after a look', () => {
  const drafts = draftsOf([vented(31), vented(38), leftShut(19), vented(34), vented(29)]);

  it('runs only in the range in which the model went on to it', () => {
    fc.assert(
      fc.property(fc.integer({ min: -20, max: 70 }), (degrees) => {
        const { ran, answer } = playedOn(drafts, VENT, [`air ${degrees} C`, 'open']);
        const isSeen = degrees >= 29 && degrees <= 38;
        expect([ran, answer]).toEqual(isSeen ? [2, `${degrees} C, vent open.`] : [1, null]);
      }),
    );
  });

  it.each(['air 33 F', 'air 33 C\nrain', 'sensor offline', ''])('does not run on %j', (output) => {
    expect(playedOn(drafts, VENT, [output, 'open']).ran).toBe(1);
  });

  it('does not run on another word, though the program exits with 0', () => {
    const history = ['2.40', '2.41', '2.50'].map((tag) =>
      episode(`publiziere r${tag}`, [
        sh(`./gate r${tag}`, `r${tag}\nlint: clean\nsmoke: clean`),
        sh(`./promote r${tag}`),
      ]),
    );
    const ran = (smoke: string): number =>
      playedOn(draftsOf(history), 'publiziere r3.00', [`r3.00\nlint: clean\nsmoke: ${smoke}`, '']).ran;
    expect([ran('clean'), ran('BROKEN')]).toEqual([2, 1]);
  });

  it.each<[string, [string, number], [string, number]]>([
    ['grep -c # guests.txt || true', ['0', 0], ['1', 0]],
    ['grep -q # guests.txt', ['', 1], ['', 0]],
    ['./knows #', ['unknown', 2], ['guest', 0]],
  ])('keeps the look `%s`, and what it gave', (look, absent, present) => {
    const drafts = draftsOf(
      ['Ann', 'Bo', 'Cy'].map((who) =>
        episode(`invite ${who}`, [sh(look.replace('#', who), ...absent), sh(`echo ${who} >> guests.txt`)]),
      ),
    );
    expect([absent, present].map((result) => playedOn(drafts, 'invite Di', [result, '']).ran)).toEqual([
      2, 1,
    ]);
  });

  it('keeps a look that most runs took, and not one that few did', () => {
    const blind = (): Episode => episode('open up', [sh('./vent open')]);
    const careful = (): Episode => episode('open up', [sh('cat wind', 'calm'), sh('./vent open')]);
    const steps = (...runs: (() => Episode)[]): string[] | null =>
      served(draftsOf(runs.map((run) => run())), 'open up');
    expect(steps(careful, blind, careful, blind, careful)).toEqual(['cat wind', './vent open']);
    expect(steps(blind, careful, blind, careful, blind)).toEqual(['./vent open']);
  });

  it('takes a number on from the look only while it has as many digits', () => {
    const drafts = draftsOf(
      [310, 420, 530].map((n) => episode('empty the till', [sh('./till', `holds ${n}`), sh(`./bank ${n}`)])),
    );
    expect(
      [990, 0, -310, 31_000].map((n) => playedOn(drafts, 'empty the till', [`holds ${n}`, '']).ran),
    ).toEqual([2, 1, 1, 1]);
  });

  const NEWS = ['storm warning lifted', 'ferry is late', 'market closed early'];

  it('is left to the model where the outputs have nothing in common', () => {
    const history = NEWS.map((news) =>
      episode('update the sign', [sh('./bulletin', news), sh('./sign refresh')]),
    );
    expect(served(draftsOf(history), 'update the sign')).toEqual(['./bulletin']);
  });

  it('needs no check where the model issued both at once', () => {
    const history = NEWS.map((news) =>
      episode('update the sign', [sh('./bulletin', news), sh('./sign refresh')]),
    ).map((each) => ({ ...each, steps: each.steps.map((step) => ({ ...step, round: 0 })) }));
    expect(served(draftsOf(history), 'update the sign')).toHaveLength(2);
  });

  it('is left to the model where it was also left out on such outputs', () => {
    const history = [vented(5), vented(38), leftShut(20), vented(2), vented(35)];
    expect(served(draftsOf(history), VENT)).toEqual(['./thermo']);
  });

  it('asks nothing of what writing a file returns', () => {
    const history = ['Ann', 'Bo', 'Cy'].map((who) =>
      episode(`badge for ${who}`, [
        call('write_file', { path: 'badge.txt', content: who }, { bytes_written: who.length }),
        sh('./print badge.txt'),
      ]),
    );
    expect(draftsOf(history)[0]?.file.steps.map((step) => step.expect)).toEqual([undefined, { empty: true }]);
  });

  it('is held to the one output seen, in a reflex made by hand', () => {
    const one = episode('vent bay North', [sh('cat air/North', 'North: 31 C'), sh('./vent North', 'open')]);
    const draft = draftFromOne(one, { person: 'owner' });
    expect(
      ['South: 31 C', 'South: 12 C'].map((air) => playedOn([draft], 'vent bay South', [air, 'open']).ran),
    ).toEqual([2, 1]);
  });
});

describe('a look after a look', () => {
  it('is held to no range, but to the word that it may have taken from it', () => {
    const drafts = draftsOf(
      [40, 50, 60].map((n) =>
        episode('newest log', [
          sh('cat current', `blue ${n}`),
          sh('tail logs/blue', `entry ${'x'.repeat(n)}`),
        ]),
      ),
    );
    expect(
      ['blue 900', 'green 50'].map((output) => playedOn(drafts, 'newest log', [output, 'x']).ran),
    ).toEqual([2, 1]);
  });
});

describe('a phrasing after which the model always looked first', () => {
  const restart = (unit: string) => sh(`systemctl restart ${unit}`);
  const plain = ['nginx', 'redis', 'caddy', 'bind', 'sshd'].map((unit) =>
    episode(`bounce ${unit}`, [restart(unit)]),
  );

  it.each([0, 1, 3])('is not learned for the write alone, when the look exited with %i', (exit) => {
    const asked = episode('bounce exim tarvittaessa', [
      sh('systemctl status exim', 'dead', exit),
      restart('exim'),
    ]);
    expect(draftsOf([...plain, asked])[0]?.file.when.requests).toEqual(['bounce {{text}}']);
  });
});

describe('what a few chats showed', () => {
  const taught = (request: string, ...turns: [string, string][]): ((output: string) => string | null) => {
    const drafts = draftsOf(
      turns.map(([output, reply]) => episode(request, [sh('./books show', output)], { reply })),
    );
    return (output) => playedOn(drafts, request, [output]).answer;
  };

  it('is said only while two figures still agree', () => {
    const turns = [40, 42, 47].map((n): [string, string] => [`${n}/${n}`, `All ${n} passed.`]);
    expect(['46/46', '43/46'].map(taught('did the tests pass', ...turns))).toEqual(['All 46 passed.', null]);
  });

  it('is said only while one figure stays under the other', () => {
    const turns = [
      [50, 90],
      [80, 100],
      [60, 70],
      [75, 95],
    ].map(([a, b]): [string, string] => [`spent ${a}\nbudget ${b}`, `Yes, ${a} of ${b}, all well.`]);
    const answers = ['spent 70\nbudget 79', 'spent 79\nbudget 71'].map(
      taught('are we within budget', ...turns),
    );
    expect(answers).toEqual(['Yes, 70 of 79, all well.', null]);
  });

  it('does not lead to a write once the date that it rested on is old', () => {
    const at = (hour: number): string => new Date(2026, 2, 2, hour).toISOString();
    const request = 'prune the dumps if they are saved';
    const steps = (): Episode['steps'] => [sh('./backup status', 'last db-20260301.sql'), sh('rm -r dumps')];
    const drafts = draftsOf([9, 12, 15].map((hour) => episode(request, steps(), { at: at(hour) })));
    expect(playedOn(drafts, request, ['last db-20260301.sql', '']).ran).toBe(1);
  });
});
