import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runRecords } from '../../engine/jobs/records/runs.ts';
import { CronWriter } from '../support/cron-writer.ts';
import { testDesk } from '../support/desk.ts';
import { put } from '../support/files.ts';
import { addTestChat, GATEWAY_CONFIG } from './gateway.ts';
import { startHermes } from './hermes.ts';
import { startScheduler } from './scheduler.ts';
import { venv } from './venv.ts';

const HOURLY = { schedule: { kind: 'interval', minutes: 60, display: 'every 60m' }, enabled: true };

test.skipIf(!venv || process.platform === 'win32')(
  "under Hermes's own ticker, a failing script, a 401 and a failed delivery each open an incident, which recovery closes",
  { timeout: 240_000 },
  async () => {
    const scratch = testDesk();
    const { api, desk, home, clock } = scratch;
    const agent = { environment_probe: false, api_max_retries: 1, auto_recovery_cycles: 0 };
    const config = { ...GATEWAY_CONFIG, agent, timezone: 'Asia/Kolkata' };
    const hermes = await startHermes(scratch, { script: () => 'High tide is at six.', config });
    onTestFinished(() => hermes.close());
    const sent = addTestChat(home, hermes);
    put(
      home,
      'scripts/backup.sh',
      `if [ -e ${home}/chat-down ]; then echo 'No space left on device' >&2; exit 3; fi\n`,
    );
    put(home, 'scripts/post.sh', 'echo Two letters came.\n');
    new CronWriter(home).jobs(
      { id: 'backup', ...HOURLY, no_agent: true, script: 'backup.sh', deliver: 'local' },
      { id: 'post', ...HOURLY, no_agent: true, script: 'post.sh', deliver: 'testchat' },
      { id: 'tides', ...HOURLY, prompt: 'Give the tides.', deliver: 'local' },
    );
    const tick = startScheduler(hermes, 'ticker.py');
    const after = async (ticks: number, isBroken: boolean) => {
      hermes.model.refusesKey = isBroken;
      if (isBroken) put(home, 'chat-down', '');
      else rmSync(join(home, 'chat-down'), { force: true });
      // The desk looks only afterwards, so all but the last failed delivery must come from what Hermes keeps.
      for (let n = 0; n < ticks; n++) await tick('');
      clock.now = new Date();
      await api.app.refresh();
      return (await api.jobs.incidents({})).sort((a, b) => a.kind.localeCompare(b.kind));
    };

    expect(await after(1, false)).toEqual([]);
    const incident = (kind: string, job: string, cause: string) => ({
      kind,
      jobs: [job],
      runs: 3,
      cause: expect.stringContaining(cause),
    });
    const incidents = [
      incident('no_reply', 'tides', '401'),
      incident('script_error', 'backup', 'No space left on device'),
      incident('undelivered', 'post', 'The bot was blocked by the user'),
    ];
    expect(await after(3, true)).toMatchObject(incidents.map((each) => ({ ...each, to: null })));
    expect(await after(1, false)).toMatchObject(
      incidents.map((each) => ({ ...each, to: expect.any(String) })),
    );

    const endings = (job: string) => runRecords(desk, job).map(({ ending, delivery }) => delivery ?? ending);
    expect(['backup', 'post', 'tides'].map(endings)).toEqual([
      ['silent', 'script_failed', 'script_failed', 'script_failed', 'silent'],
      ['delivered', 'failed', 'failed', 'failed', 'delivered'],
      ['reported', 'no_reply', 'no_reply', 'no_reply', 'reported'],
    ]);
    expect(sent()).toHaveLength(2);
    expect((await api.jobs.list()).map(({ health }) => health)).toEqual(['healthy', 'healthy', 'healthy']);
  },
);
