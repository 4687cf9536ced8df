import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readCronJobs } from '../../engine/hermes/cron.ts';
import type { JobEdit } from '../../shared/job-edit.ts';
import { putFile } from '../support/staged-files.ts';
import { openLab } from './lab.ts';
import { venv } from './venv.ts';

/** Hermes's scheduler ticks while it marks runs as fast as it can, until a line comes. Then each line is a tick with that job due. */
const BUSY_HERMES = `
import sys, threading, time
from cron import jobs
from cron.scheduler import tick
ids = [jobs.create_job("Say the tide.", "every 1h", name=name, deliver="local")["id"] for name in ("tide", "wind")]
stop, marks = threading.Event(), []
def mark():
    while not stop.is_set():
        for job in ids:
            jobs.mark_job_run(job, True)
        marks.append(1)
        time.sleep(0.002)
def ticks():
    while not stop.wait(0.02):
        tick(verbose=False)
threads = [threading.Thread(target=work) for work in (mark, ticks)]
for thread in threads:
    thread.start()
print("\\nsaid: ready", flush=True)
sys.stdin.readline()
stop.set()
for thread in threads:
    thread.join()
print(f"\\nsaid: {len(marks)}", flush=True)
for line in sys.stdin:
    jobs.trigger_job(line.strip())
    tick(verbose=False)
    print("\\nsaid: ran", flush=True)
`;

describe.skipIf(!venv)('edits to a job in real Hermes', { timeout: 240_000 }, () => {
  it('survive its own writes and lose none of them, and it runs the job as edited, and as restored', async () => {
    const { api, hermes, home, close } = await openLab();
    onTestFinished(close);
    const child = hermes.start('python', ['-B', '-c', BUSY_HERMES]);
    let log = '';
    child.stderr.on('data', (text: Buffer) => (log += text.toString()));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const said = async (line?: string): Promise<string> => {
      if (line !== undefined) child.stdin.write(`${line}\n`);
      for (let next = await lines.next(); !next.done; next = await lines.next())
        if (next.value.startsWith('said: ')) return next.value.slice(6);
      throw new Error(`Hermes stopped:\n${log.slice(-2000)}`);
    };
    const waiting = async () => {
      await api.app.refresh();
      return api.inbox.list({});
    };
    await said();

    const edits: JobEdit[] = [
      { paused: true },
      { schedule: '0 7 1 1 *' },
      { prompt: 'Say the tide in Brest, à la minute.' },
      { model: 'mock-small' },
      { paused: false },
    ];
    for (const edit of edits) {
      const { id, hash } = await api.jobEdits.propose({ job: 'tide', edit });
      expect(await waiting()).toMatchObject([{ id, state: 'pending' }]);
      await api.inbox.approve({ id, expect: hash });
    }
    const completed = Number(await said(''));
    expect(completed).toBeGreaterThan(edits.length);
    expect(readCronJobs(home).jobs).toMatchObject([
      { state: 'scheduled', schedule: '0 7 1 1 *', model: 'mock-small', repeat: { completed } },
      { prompt: 'Say the tide.', repeat: { completed } },
    ]);

    await said('tide');
    const { asked, raw = '' } = hermes.model.requests.findLast(({ kind }) => kind === 'turn') ?? {};
    expect([asked, JSON.parse(raw).model]).toEqual([
      expect.stringContaining('Brest, à la minute'),
      'mock-small',
    ]);
    expect(await waiting()).toEqual([]);

    putFile(home, 'cron/jobs.json', '{"jobs": []}');
    await api.inbox.reject({ id: (await waiting())[0]?.id ?? '', reason: 'An update emptied it' });
    await said('wind');
    expect(readCronJobs(home).jobs.find(({ name }) => name === 'wind')).toMatchObject({ last_status: 'ok' });
    expect(await waiting()).toEqual([]);
  });
});
