import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { OPERATOR } from '../../../e2e/support/desk.ts';
import { releasedDesk } from '../../../e2e/support/released-desk.ts';
import { turnBegan } from '../../../e2e/support/routing.ts';
import { PROTOCOL } from '../../../shared/bridge.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { directClient } from '../../api/client.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { findReflex, listReflexes } from '../../reflexes/registry/reflexes.ts';
import { Bridge } from '../../routing/bridge/bridge.ts';
import { verifyAudit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';
import { deskMigrations, historyMigrations } from '../../store/migrations/index.ts';
import { snapshotText } from '../../versions/snapshots.ts';
import { type Item, waitingItems } from '../items.ts';

const states = (desk: Desk): Record<string, string> =>
  Object.fromEntries(listReflexes(desk).map(({ name, state }) => [name, state]));
const waiting = (desk: Desk, name: string): Item[] =>
  waitingItems(desk).filter(({ subject }) => subject === name);
const proposed = (desk: Desk, name: string): ReflexFile[] =>
  waiting(desk, name).map(({ changes }) =>
    requireReflex(snapshotText(desk, changes[0]?.next ?? null) ?? '', name),
  );
const drops = (desk: Desk): unknown[] =>
  desk.store
    .sql("SELECT subject, detail ->> 'from', reason FROM audit WHERE action = 'reflex_shadow'")
    .raw()
    .all();

it('opens the first release’s databases whole, and keeps history that Hermes has pruned', async () => {
  const desk = releasedDesk().open();
  rmSync(join(desk.home.path, 'state.db'));
  await directClient(desk, OPERATOR).app.refresh();

  const { db } = desk.store;
  expect(db.pragma('main.user_version', { simple: true })).toBe(deskMigrations.length);
  expect(db.pragma('history.user_version', { simple: true })).toBe(historyMigrations.length);
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(desk.store.sql('SELECT count(*) FROM episodes').pluck().get()).toBe(184);
  expect(verifyAudit(desk).ok).toBe(true);
});

it('drops mined reflexes to shadow before the bridge can serve one, and leaves one written by hand', async () => {
  const desk = releasedDesk().open();
  const replies: unknown[] = [];
  const bridge = new Bridge(desk, {
    send: (reply) => replies.push(reply),
    skills: async () => [],
    catchUp: () => {},
  });
  for (const request of ['log 3 hours', 'show the uptime'])
    await bridge.receive(
      JSON.stringify({ protocol: PROTOCOL, id: 1, ...turnBegan(request, request, '/srv/studio') }),
    );

  expect(replies).toMatchObject([{ result: { serve: false } }, { result: { serve: true } }]);
  expect(states(desk)).toEqual({
    'disk-watch': 'shadow',
    hours: 'shadow',
    'mirror-watch': 'suspended',
    uptime: 'supervised',
  });
  expect(findReflex(desk, 'mirror-watch').suspended_from).toBe('shadow');
  const { state_reason } = findReflex(desk, 'hours');
  expect(state_reason).toContain('An earlier release mined it');
  expect(drops(desk)).toEqual([
    ['disk-watch', 'live', state_reason],
    ['hours', 'supervised', state_reason],
  ]);
});

it('drops a reflex once: where the operator puts it back, it stays', async () => {
  const { open } = releasedDesk();
  await directClient(open(), OPERATOR).routing.move({ name: 'hours', state: 'supervised' });
  const desk = open();
  await directClient(desk, OPERATOR).app.refresh();
  expect(states(desk).hours).toBe('supervised');
  expect(drops(desk)).toHaveLength(2);
});

it('proposes the checked successor as the next version, and does not offer the old one to go live', async () => {
  const desk = releasedDesk().open();
  const api = directClient(desk, OPERATOR);
  await api.app.refresh();

  const inStudio = { format: 2, when: { scope: { cwd: '/srv/studio' } } };
  expect(proposed(desk, 'disk-watch')).toMatchObject([{ ...inStudio, name: 'disk-watch' }]);
  expect(proposed(desk, 'hours')).toMatchObject([{ ...inStudio, steps: [{ confirm: true }] }]);
  expect(waiting(desk, 'uptime')).toEqual([]);
  const [[disk], [hours]] = [waiting(desk, 'disk-watch'), waiting(desk, 'hours')];
  expect(disk?.evidence.notes).toMatchObject([{ code: 'unchecked' }]);

  const checklist = JSON.stringify(await api.routing.checklist({ id: 'disk-watch' }));
  expect(checklist).toContain('An earlier release mined this version');
  expect(checklist).toContain(disk?.id);

  await api.inbox.approve({ id: disk?.id ?? '' });
  await api.inbox.reject({ id: hours?.id ?? '', reason: 'Not now' });
  await api.app.refresh();
  expect(findReflex(desk, 'disk-watch')).toMatchObject({ version: 2, state: 'shadow', file: { format: 2 } });
  expect([...waiting(desk, 'disk-watch'), ...waiting(desk, 'hours')]).toEqual([]);
});

it('mines a waiting proposal again, unless the operator has edited it', async () => {
  const desk = releasedDesk().open();
  await directClient(desk, OPERATOR).app.refresh();
  expect(waiting(desk, 'queue-watch')).toMatchObject([{ id: 'fac65ded2e' }]);
  expect(proposed(desk, 'queue-watch')).toMatchObject([{ format: 2 }]);
  expect(proposed(desk, 'cert-watch')).toMatchObject([{ format: 1, description: 'Edited by the operator.' }]);
});
