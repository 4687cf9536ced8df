import { expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { playedOn, served } from '../../../../e2e/support/mining.ts';
import type { Episode, Step } from '../../../../shared/episode.ts';
import { minePatterns } from '../mining/patterns.ts';
import type { CompiledDraft } from './compile.ts';

const draftsOf = (episodes: Episode[]): CompiledDraft[] => minePatterns(episodes, { person: 'owner' }).drafts;

const GUESTS = ['Ann Lee', 'Bo', 'Cy Young', 'Di', 'Eve Oak', 'Flo'];
const history = (ways: ((who: string) => Step[])[], rest: Partial<Episode> = {}): Episode[] =>
  ways.map((way, i) =>
    episode(`seat ${GUESTS[i]}`, way(`"${GUESTS[i]}"`), { reply: `${GUESTS[i]} has a seat.`, ...rest }),
  );

it('takes one command in six spellings for one step', () => {
  const drafts = draftsOf(
    history([
      (who) => [sh(`./seat.sh ${who} 2>&1`, 'seated')],
      (who) => [sh(`./seat.sh ${who}`, 'seated')],
      (who) => [sh(`cd /home/op/work && ./seat.sh ${who}`, 'seated')],
      (who) => [sh(`timeout 30 bash seat.sh ${who}`, 'seated')],
      (who) => [
        call('skill_view', { name: 'seating' }),
        sh(`/home/op/work/seat.sh ${who}; echo "exit $?"`, 'seated\nexit 0'),
      ],
      (who) => [
        sh('ls', 'seat.sh'),
        call('terminal', { command: `./seat.sh ${who}`, timeout: 60 }, { output: 'seated', exit_code: 0 }),
      ],
    ]),
  );
  expect(drafts.map(({ examples }) => examples.length)).toEqual([6]);
  expect(served(drafts, 'seat Gus')).toEqual(['./seat.sh "Gus"']);
  expect(playedOn(drafts, 'seat Gus', ['seated']).answer).toBe('Gus has a seat.');
});

it('takes `a && b` for the two calls that other runs made, and checks between them', () => {
  const apart = (who: string): Step[] => [sh('./tables', 'some free'), sh(`./seat.sh ${who}`, 'seated')];
  const joined = (who: string): Step[] => [sh(`./tables && ./seat.sh ${who}`, 'some free\nseated')];
  const drafts = draftsOf(history([apart, joined, apart, joined]));
  expect(drafts.map(({ examples }) => examples.length)).toEqual([4]);
  expect(
    ['some free', 'all taken'].map((output) => playedOn(drafts, 'seat Gus', [output, 'seated']).ran),
  ).toEqual([2, 1]);
});

it('keeps `a && b` whole where the model always wrote it so', () => {
  const joined = (who: string): Step[] => [sh(`./tables && ./seat.sh ${who}`, 'some free\nseated')];
  expect(served(draftsOf(history([joined, joined, joined])), 'seat Gus')).toEqual([
    './tables && ./seat.sh "Gus"',
  ]);
});

it('names the folder where the session has none on record', () => {
  const drafts = draftsOf(
    history(
      [
        (who) => [sh(`cd /srv/hall && ./seat.sh ${who}`)],
        (who) => [sh(`./seat.sh ${who}`)],
        (who) => [sh('cd /srv/hall'), sh(`./seat.sh ${who} 2>&1`)],
      ],
      { cwd: null },
    ),
  );
  expect(JSON.stringify(drafts[0]?.file.steps)).toContain('/srv/hall');
});

it('keeps apart the same command in another folder', () => {
  const inside = (folder: string) => (who: string) => [sh(`cd ${folder} && ./seat.sh ${who}`)];
  expect(
    draftsOf(history([inside('/srv/hall'), inside('/srv/annex'), (who) => [sh(`./seat.sh ${who}`)]])),
  ).toEqual([]);
});

it('keeps a step that printed nothing, however it was spelled', () => {
  const ways = ['./check.sh', './check.sh 2>&1', 'sh check.sh'].map((look) => (who: string) => [
    sh(look),
    sh(`./seat.sh ${who}`),
  ]);
  expect(served(draftsOf(history(ways)), 'seat Gus')).toHaveLength(2);
});

it('takes `read_file` for `cat`', () => {
  const cat = (who: string): Step[] => [sh('cat tables', 'some free'), sh(`./seat.sh ${who}`)];
  const read = (who: string): Step[] => [
    call('read_file', { path: 'tables' }, { content: '1|some free' }),
    sh(`./seat.sh ${who}`),
  ];
  const drafts = draftsOf(history([cat, read, cat, read]));
  expect(['some free', 'all taken'].map((output) => playedOn(drafts, 'seat Gus', [output, '']).ran)).toEqual([
    2, 1,
  ]);
});
