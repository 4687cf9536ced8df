import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { AGENT, OPERATOR } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import { logTime, routedDesk } from '../../e2e/support/routing.ts';
import { explain } from '../../shared/explanation.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import type { SlotOf } from '../../shared/reflex/slots.ts';
import { directClient } from '../api/client.ts';
import { forgetEpisodes } from '../episodes/forget.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { editReflex } from '../reflexes/program/file/edit.ts';
import { requireReflex } from '../reflexes/program/file/parse.ts';
import { compareWithEpisode } from '../reflexes/verify/backtest/agreement.ts';
import { waitingItems } from '../review/items.ts';
import { backtestOf } from '../review/reflex/backtest.ts';
import { snapshotText } from '../versions/snapshots.ts';

const seen = ['Acme', 'Birch', 'Cobalt', 'Dune'];

async function liveWith(limits: Omit<SlotOf<'text'>, 'type'>, format: ReflexFile['format'] = 2) {
  const desk = routedDesk();
  await desk.remember(20);
  const client = { type: 'text', form: 'name', seen, ...limits } as const;
  const reflex = await desk.approve(undefined, { format, slots: { client } });
  await desk.api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
  await desk.api.routing.setSwitch({ on: true });
  const fate = async (value: string, asks_first = true) => {
    const { calls, decision } = await desk.turn(`log time for ${value}`, { offer: { asks_first } });
    return calls[0] ? (calls[0].confirm ?? 'ran') : decision.reasons[0]?.code;
  };
  const teach = (value: string, model = logTime(value), rest = {}) =>
    desk.turn(`log time for ${value}`, { model, ...rest });
  const learned = async () => (await desk.api.values.list({ name: 'task' })).map(({ value }) => value);
  return { ...desk, reflex, fate, teach, learned };
}

describe('a value that a slot has never seen', () => {
  it('goes to the model with no hint, and is known once the model has done the same', async () => {
    const { fate, teach, learned, desk } = await liveWith({});
    const { calls, reply, decision } = await teach('Elm');
    expect([calls, reply.context, decision.route]).toEqual([[], null, 'SLOW']);
    expect(explain(decision)).toMatch(/The client "Elm" is new[^]*the client "Elm" is now known/);
    expect([await fate('elm'), await fate('Fir'), await learned()]).toEqual(['ran', 'new_value', ['Elm']]);
    expect(desk.store.sql("SELECT subject FROM audit WHERE action = 'learn_value'").pluck().all()).toEqual([
      'task',
    ]);
  });

  it('stays new where the model did otherwise, failed, or served someone else', async () => {
    const { teach, learned } = await liveWith({});
    await teach('Total', [sh('./report.sh --total', '41 hours')]);
    await teach('Elm', [sh('./log.sh Elm', 'error: no such client', 1)]);
    await teach('Fir', logTime('Fir'), { from: { platform: 'telegram', sender: '42' } });
    await teach('Gum', logTime('Gum'), { episode: { cwd: '/elsewhere' } });
    expect(await learned()).toEqual([]);
  });

  it('is new again when its episode is judged a failure or forgotten, and is then stored nowhere', async () => {
    const { teach, learned, api, desk } = await liveWith({});
    const [elm, fir] = [await teach('Elm'), await teach('Fir')].map(
      ({ decision }) => decision.episode_id ?? '',
    );
    await api.outcomes.verdict({ id: elm ?? '', outcome: 'failure' });
    await api.app.refresh();
    expect(await learned()).toEqual(['Fir']);
    forgetEpisodes(desk, OPERATOR, { ids: [fir ?? ''] });
    await api.app.refresh();
    const kept = ['learned_values', 'audit'].map((table) => desk.store.sql(`SELECT * FROM ${table}`).all());
    expect(JSON.stringify(kept)).not.toMatch(/\bFir\b/);
  });

  it('is removed by the operator alone, and only a later episode teaches it again', async () => {
    const { teach, learned, api, desk } = await liveWith({});
    const { decision } = await teach('Elm');
    const removal = { name: 'task', value: 'ELM' };
    await expect(directClient(desk, AGENT).values.remove(removal)).rejects.toThrow();
    await api.values.remove(removal);
    await expect(api.values.remove(removal)).rejects.toThrow('has not learned');
    await api.outcomes.verdict({ id: decision.episode_id ?? '', outcome: 'success' });
    await api.app.refresh();
    expect(await learned()).toEqual([]);
    expect((await teach('Elm')).calls).toEqual([]);
    expect(await learned()).toEqual(['Elm']);
  });

  it('runs in quotes, or when the reflex is called by name', async () => {
    const { fate, turn } = await liveWith({});
    expect(await fate('"Hooli Deposit"')).toBe('ran');
    expect((await turn('reflex task client=Initech')).calls).toHaveLength(1);
  });

  it('is not taken from history once the operator has left it out of `seen`, but is where there is no `seen`', async () => {
    expect(await (await liveWith({ seen: ['Acme'] })).fate('Birch')).toBe('new_value');
    expect(await (await liveWith({ seen: undefined })).fate('Birch')).toBe('ran');
  });

  it('counts against the reflex neither in shadow nor in its back-test', async () => {
    const { teach, api, desk, reflex } = await liveWith({});
    await api.routing.move({ name: 'task', state: 'shadow' });
    const other = [sh('./report.sh --total', '41 hours')];
    const runs = [
      await teach('Total', other),
      await teach('Elm'),
      await teach('Elm'),
      await teach('Elm', other),
    ];
    expect(runs.map(({ decision }) => decision.shadow?.state)).toEqual([
      'not_compared',
      'agreed',
      'agreed',
      'disagreed',
    ]);
    const { cases } = backtestOf(desk, reflex.file);
    expect(cases.slice(-4).map(({ verdict }) => verdict)).toEqual(['declined', 'learned', 'agreed', 'wrong']);
  });

  it('runs as far as a checked lookup, whose miss is no failure of the reflex', async () => {
    const { approve, api, turn, desk, work } = routedDesk();
    writeFileSync(`${work}/clients.csv`, 'Acme,1\nHooli Labs,1\n');
    const lookup = { args: { command: 'grep {{client}} clients.csv' }, expect: { shapes: ['{{client}},1'] } };
    await approve([lookup, './log.sh {{client}}'], {
      slots: { client: { type: 'text', seen } },
      answer: 'Done.',
    });
    await api.routing.move({ name: 'task', state: 'supervised' });
    await api.routing.setSwitch({ on: true });
    const runs = [];
    for (const client of ['Hooli Labs', 'Hooli', 'total']) runs.push(await turn(`log time for ${client}`));
    expect(runs.map(({ calls }) => calls.length)).toEqual([2, 1, 1]);
    expect(runs[0]?.decision.reasons[1]?.code).toBe('new_value_looked_up');
    expect(desk.store.sql("SELECT 1 FROM runs WHERE outcome = 'failure'").all()).toEqual([]);
  });

  it('is shown before anything runs where the slot asks, and goes to the model where Hermes cannot', async () => {
    const { fate } = await liveWith({ new_values: 'ask' });
    expect(await fate('acme')).toBe('ran');
    expect(await fate('Sandra Oh')).toContain('has not seen client "Sandra Oh" before');
    expect(await fate('Initech', false)).toBe('cannot_ask');
    expect(await fate('Not Initech')).toBe('negation');
  });

  it('is never learned where the slot declines', async () => {
    const { fate, teach } = await liveWith({ new_values: 'decline' });
    await teach('Initech');
    expect([await fate('Birch'), await fate('Initech')]).toEqual(['ran', 'outside_limits']);
  });

  it('runs unasked where the operator wrote `take`, and not where the compiler of format 1 did', async () => {
    expect(await (await liveWith({ new_values: 'take' })).fate('Initech')).toBe('ran');
    const { fate, api } = await liveWith({ new_values: 'take' }, 1);
    expect(await fate('Initech')).toBe('new_value');
    const { yaml } = await api.routing.reflex({ name: 'task' });
    expect(editReflex(yaml, { slot: 'client', new_values: 'take' })).toContain('format: 2');
  });
});

it('mines no reflex that runs on a stray word, a question or an impossible date', async () => {
  const { desk, api } = routedDesk();
  const history = ['Acme Tiles', 'Hooli', 'Fjord Bikes', 'Zenith', 'Birch Lane'].flatMap((name, i) => [
    episode(`invoice ${name} for ${450 + i}`, [sh(`./inv.sh new '${name}' ${450 + i}`, 'created')]),
    episode(`${name} paid`, [sh(`./settle.sh '${name}'`, 'settled')]),
    episode(`restart svc${'abcde'[i]}`, [sh(`systemctl restart svc${'abcde'[i]}`, '')]),
    episode(`close the books on 2026-03-1${i}`, [sh(`./close.sh 2026-03-1${i}`, 'closed')]),
    episode(`ship 1.${i}.0`, [sh(`./ship.sh 1.${i}.0`, 'shipped')]),
    episode(`mail the report to u${i}@kiln.example`, [sh(`./report.sh u${i}@kiln.example`, 'sent')]),
    episode(`drop old/${i}.log`, [sh(`rm old/${i}.log`, '')]),
  ]);
  saveEpisodes(desk, history);
  await api.app.refresh();
  const wanted = {
    'invoice Hooli for 700': true,
    'invoice total for 2026': false,
    'Hooli paid': true,
    'Hooli paid?': false,
    'restart svcb': true,
    'restart worked': false,
    'close the books on 2027-02-28': true,
    'close the books on 2027-13-45': false,
    'ship 2.0.1': true,
    'mail the report to u1@kiln.example': true,
    'mail the report to eve@kiln.example': false,
    'drop old/1.log': true,
    'drop old/9.log': false,
  };
  const requests = Object.keys(wanted).map((text) => ({ text }));
  const decisions = await api.routing.route({ requests, what_if: true });
  expect(Object.fromEntries(requests.map(({ text }, i) => [text, decisions[i]?.route === 'REFLEX']))).toEqual(
    wanted,
  );
});

const MINED: [request: string, command: string, seen: string, unseen: string, runs: boolean][] = [
  ['empty §', ': > §', 'logs/#.log', 'logs/new.log', false],
  ['reset §', 'cp default.ini §', 'conf/#.ini', 'conf/new.ini', false],
  ['discard §', 'git checkout -- §', 'src/#.py', 'src/new.py', false],
  ['bin §', 'mv § ~/.Trash/', 'docs/#.txt', 'docs/new.txt', false],
  ['prune snapshot §', 'rm -rf snapshots/§', '4#', '55', false],
  ['prune build §', 'rm -rf builds/§', '1.4.#', '2.0.1', false],
  ['prune logs older than § days', 'find logs -mtime +§ -delete', '3#', '45', true],
  ['remove §', './tidy.sh §', 'out/#.bin', 'out/new.bin', false],
  ['remove the background of §', './cut.sh §', 'img/#.png', 'img/new.png', true],
  ['notify §', 'curl https://chat.example/send -d chat_id=§', '412#0', '41299', false],
  ['ship the dump to §', 'scp dump.tar op@§:/srv/', '10.1.0.#', '10.1.0.9', false],
  ['wake me at §', './alarm.sh §', '0#:15', '"25:61"', false],
  ['close month §', './close.sh §', '2026-0#', '"2026-13"', false],
  ['block §', 'ufw deny from §', '10.0.0.#', '"10.0.999.1"', false],
  ['block §', 'ufw deny from §', '10.0.0.#', '10.9.9.9', true],
  ['back up §', 'cp § backup/', 'in/#.csv', 'in/new.csv', true],
  ['sign §', 'echo signed >> §', 'in/#.txt', 'in/new.txt', true],
  ['thumbnail §', './thumb.sh §', 'img/#.png', 'img/new.png', true],
];

it.each(MINED)(
  'mined from "%s" as `%s` on %s, whether %s runs is %s',
  async (request, command, seen, unseen, runs) => {
    const { desk, api } = routedDesk();
    const values = ['1', '2', '3', '4', '5'].map((n) => seen.replace('#', n));
    saveEpisodes(
      desk,
      values.map((value) => episode(request.replace('§', value), [sh(command.replace('§', value), '')])),
    );
    await api.app.refresh();
    const requests = [values[1] ?? '', unseen].map((value) => ({ text: request.replace('§', value) }));
    const decisions = await api.routing.route({ requests, what_if: true });
    expect(decisions.map(({ route }) => route === 'REFLEX')).toEqual([true, runs]);
  },
);

it.each([
  ["grep -i '§' customers.csv", '#,§,net30'],
  ["grep '§' customers.tsv", '#\t§\tnet30'],
  ["./crm find '§'", '{"id": "#", "name": "§"}'],
  ["curl -sG https://crm.example/c --data-urlencode 'name=§'", '{"id": "#", "name": "§"}'],
])(
  'a mined reflex takes a new name as far as the lookup `%s`, and on only if that finds it',
  async (command, output) => {
    const { desk, api } = routedDesk();
    const run = (name: string, id: string, found = name) =>
      episode(`remind ${name}`, [
        sh(command.replace('§', name), output.replace('#', id).replace('§', found)),
        sh(`./dun.sh ${id}`, 'ok'),
      ]);
    saveEpisodes(
      desk,
      ['Acme Tiles', 'Hooli', 'Fjord Bikes', 'Zenith', 'Birch Lane'].map((name, i) => run(name, `C-10${i}`)),
    );
    await api.app.refresh();
    const [decision] = await api.routing.route({ requests: [{ text: 'remind Total' }], what_if: true });
    expect(decision?.reasons.map(({ code }) => code)).toEqual(['matched', 'new_value_looked_up']);

    const [item] = waitingItems(desk);
    const file = requireReflex(snapshotText(desk, item?.changes[0]?.next ?? null) ?? '', 'mined');
    const slots = { [Object.keys(file.slots)[0] ?? '']: 'Total' };
    const goesOn = (found: string) =>
      compareWithEpisode(file, slots, run('Total', 'C-108', found), undefined).agreed;
    expect(['Total', 'Total Energies'].map(goesOn)).toEqual([true, false]);
  },
);
