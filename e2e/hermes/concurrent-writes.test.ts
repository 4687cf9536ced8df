import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchHome } from '../support/homes.ts';
import { IN_THE_END, liveApp, requestsShown } from '../support/live.ts';
import { startHermes } from './hermes.ts';
import { venv } from './venv.ts';

const [BATCHES, TURNS] = [12, 10];

describe.skipIf(!venv)('real Hermes, writing while the app reads without a pause', () => {
  it.each(['wal', 'delete'])(
    'in %s mode meets no lock as it writes, restarts, prunes and vacuums, and every turn is read',
    async (mode) => {
      const scratch = scratchHome();
      const hermes = await startHermes(scratch);
      onTestFinished(() => {
        hermes.close();
        scratch.remove();
      });
      const writer = hermes.start('python', [join(import.meta.dirname, 'writer.py'), mode]);
      const [errors, closed] = [text(writer.stderr), once(writer, 'close')];
      const answers = createInterface(writer.stdout)[Symbol.asyncIterator]();
      const tell = async (order: string | number): Promise<void> => {
        writer.stdin.write(`${order}\n`);
        if ((await answers.next()).done) throw new Error(await errors);
      };
      const log = join(scratch.home, 'state.db-wal');
      /** SQLite counts in the log's header how often it has been emptied and begun again. */
      const restarts = (): number => (existsSync(log) ? readFileSync(log).readUInt32BE(12) : 0);

      await tell(TURNS);
      const { api } = await liveApp(scratch);
      const writing = new AbortController();
      const reading = (async () => {
        while (!writing.signal.aborted) await api.app.refresh();
      })();
      const before = restarts();
      for (let batch = 1; batch < BATCHES; batch++) await tell(TURNS);
      expect(restarts() > before).toBe(mode === 'wal');
      await expect.poll(() => requestsShown(api), IN_THE_END).toHaveLength(BATCHES * TURNS);
      for (const order of ['restart', 'prune', 'vacuum', TURNS, 'restart', TURNS]) await tell(order);
      writer.stdin.end();
      await closed;
      writing.abort();
      await reading;

      expect([writer.exitCode, await errors]).toEqual([0, '']);
      expect(await api.app.refresh()).toEqual({ problems: [] });
      const all = Array.from({ length: (BATCHES + 2) * TURNS }, (_, number) => `request ${number}`);
      expect(await requestsShown(api)).toEqual(all.sort());
      expect(await api.episodes.summary()).toMatchObject({ pruned: BATCHES * TURNS });
    },
  );
});
