import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commandJson } from '../e2e/support/command.ts';
import type { TestDesk } from '../e2e/support/desk.ts';
import { placesHolding } from '../e2e/support/desk-files.ts';
import { scratchHome } from '../e2e/support/homes.ts';
import { writtenHome } from '../e2e/support/history.ts';
import { plant, plantInSkills } from '../e2e/support/planted.ts';
import { routedDesk, toolResult, turnBegan, turnEnded } from '../e2e/support/routing.ts';
import { ran, reply, user } from '../e2e/support/state-writer.ts';
import { backUpIfDue, listBackups } from '../engine/store/backups.ts';
import { blobOf, blobText, readManifest } from '../engine/versions/snapshots.ts';
import { findSubject } from '../engine/versions/subjects.ts';
import { program } from './program.ts';

const RANDOM = 'zq7lm2xv9rt4bn8kc3wd6yh1pf5gs0ja7uet';
const SECRETS = [
  `ghp_${RANDOM}`,
  `DB_PASSWORD=${RANDOM}`,
  `postgres://app:${RANDOM}@db/main`,
  `Authorization: Bearer ${RANDOM}`,
].join(' ');

/** A home with `text` all through its history, and in a live run, a shadow run and a hinted turn. */
async function deskWith(text: string): Promise<TestDesk> {
  const written = writtenHome();
  const { api, desk, clock, hermes, home, work, send, turn, goLive } = { ...written, ...routedDesk(written) };
  plant(home, hermes, text);
  await goLive();
  const result = toolResult({ output: `logged ${text}`, exit_code: 0 });
  const { decision } = await turn('log time for Acme', { result });
  await api.routing.reportWrong({ id: decision.id, reason: `It printed ${text}` });
  await api.routing.move({ name: 'task', state: 'shadow' });
  hermes.clock = clock.now.getTime() / 1000;
  for (const request of ['log time for Birch', `sync the books with ${text}`]) {
    const began = turnBegan(String(hermes.clock), request, work);
    await send(began);
    hermes.session(began.session_id, [user(request), ...ran(`./other.sh ${text}`, text), reply('Done.')]);
    await send(turnEnded(began.turn, { model_calls: 2 }));
  }
  await api.app.refresh();
  expect(await api.routing.decisions({})).toMatchObject([
    { route: expect.stringMatching(/FAST|HYBRID/) },
    { result: 'disagreed' },
    { route: 'REFLEX' },
  ]);
  await api.episodes.completeSearch();
  expect(await backUpIfDue(desk)).toEqual([]);
  return written;
}

/** Runs a command in this process: starting one for each would take most of these tests' time. */
async function outputOf({ home, data }: TestDesk, args: string[]): Promise<string> {
  const streams = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  try {
    await program()
      .parseAsync(['--home', home, '--data', data, ...args], { from: 'user' })
      .catch((error: unknown) => expect(String(error)).toContain('--out FILE'));
    expect([args, process.exitCode ?? 0]).toEqual([args, 0]);
    return streams.flatMap(({ mock }) => mock.calls.map(([text]) => String(text))).join('');
  } finally {
    for (const stream of streams) stream.mockRestore();
  }
}

/** What each command that shows history prints, on either stream. */
async function printed(made: TestDesk, ...flags: string[]): Promise<[string, string][]> {
  const decisions = await made.api.routing.decisions({});
  const proposals = await made.api.inbox.list({});
  const lines = [
    ...['insights', 'episodes', 'questions', 'alerts', 'people', 'inbox', 'decisions', 'audit'],
    ...['jobs', 'incidents', 'usage', 'waste', 'history job:job1'],
    ...['candidates', 'candidates --not-offered', 'card sync', 'suite sync --suggest'],
    ...['export', 'export --cron', 'export --format json', 'audit --export csv', 'audit --export jsonl'],
    ...decisions.map(({ id }) => `why ${id}`),
    ...proposals.flatMap(({ id, form }) => (form === 'change' ? [`diff ${id}`, `patch ${id}`] : [])),
  ];
  const outputs: [string, string][] = [];
  for (const line of lines) outputs.push([line, await outputOf(made, [...flags, ...line.split(' ')])]);
  return outputs;
}

const holding = (outputs: [string, string][], text: RegExp): string[] =>
  outputs.flatMap(([line, output]) => (text.test(output) ? line : []));

test('secrets planted all through a history are kept only in a job’s version, and no command prints one', async () => {
  const made = await deskWith(`marigold ${SECRETS}`);
  const outputs = await printed(made, '--json');
  expect(holding(outputs, /zq7lm2|ja7uet/i)).toEqual([]);
  // A job's definition is kept exactly, as a skill is, or it could not be restored.
  const places = placesHolding(made.data, /zq7lm2|ja7uet/i);
  expect(places.filter((place) => !place.endsWith(': blobs'))).toEqual([]);
  const { snapshot } = findSubject(made.desk, 'job:job1');
  const blobs = made.desk.store
    .sql<string>('SELECT hash FROM blobs WHERE length(deflated) > 0')
    .pluck()
    .all();
  expect(new Set(blobs.filter((hash) => /zq7lm2|ja7uet/i.test(blobText(made.desk, hash))))).toEqual(
    new Set([...readManifest(made.desk, snapshot).values()].map(blobOf)),
  );
  // The word beside them is found, so the search does reach these places.
  expect(holding(outputs, /marigold/)).toEqual(expect.arrayContaining(['episodes', 'decisions', 'export']));
  expect(placesHolding(made.data, /marigold/).join('\n')).toMatch(/backups.episodes-.*: episode_bodies/);
});

test('no command lets a transcript, a skill or a staged write drive the terminal', async () => {
  const text = 'marigold \x1b[2J\x1b]0;title\x07 \x9b31m \u202e \r';
  const made = await deskWith(text);
  plantInSkills(made.home, text);
  await made.api.app.refresh();
  const outputs = await printed(made);
  for (const search of ['%', '_', "' OR ''='"])
    expect(await made.api.routing.decisions({ search })).toEqual([]);
  expect(holding(outputs, /[^\P{Cc}\n\t]|\u202e/u)).toEqual([]);
  expect(holding(outputs, /marigold/)).toEqual(expect.arrayContaining(['episodes', 'decisions', 'inbox']));
});

test.skipIf(process.platform === 'win32')(
  'whatever the umask, all that the desk keeps is the owner’s alone, after a restore too',
  () => {
    const scratch = scratchHome('v0.10.0');
    const umask = process.umask(0);
    onTestFinished(() => {
      process.umask(umask);
      scratch.remove();
    });
    commandJson(scratch, 'insights');
    const [folder = ''] = readdirSync(join(scratch.data, 'homes'));
    commandJson(scratch, 'restore', listBackups(join(scratch.data, 'homes', folder))[0]?.name ?? '');
    const names = ['', ...readdirSync(scratch.data, { recursive: true, encoding: 'utf8' })];
    expect(names.join()).toContain('replaced');
    expect(names.filter((name) => lstatSync(join(scratch.data, name)).mode & 0o077)).toEqual([]);
  },
);
