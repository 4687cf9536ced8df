import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { listTargets, inertText, type Messenger, sendMessage } from '../../engine/hermes/send.ts';
import { addTestChat, GATEWAY_CONFIG, startGateway } from './gateway.ts';
import { type Lab, openLab } from './lab.ts';
import { venv } from './venv.ts';

describe.skipIf(!venv)('messages through Hermes', { timeout: 400_000 }, () => {
  let lab: Lab;
  let sender: Messenger;
  const inHome = (path: string): string => join(lab.home, path);
  let received: () => string[];

  beforeAll(async () => {
    const home_channel = { platform: 'testchat', chat_id: 'dm-ada', name: 'Ada' };
    const platforms = { testchat: { enabled: true, home_channel } };
    lab = await openLab({ config: { ...GATEWAY_CONFIG, platforms } });
    received = addTestChat(lab.home, lab.hermes);
    sender = { executable: venv?.hermes ?? '', homePath: lab.home };
    const { HTTP_PROXY, HTTPS_PROXY } = lab.hermes.env;
    // A send is not started with the gateway's environment.
    const env = { HTTP_PROXY, HTTPS_PROXY };
    writeFileSync(
      inHome('.env'),
      Object.entries(env)
        .map(([name, value]) => `${name}=${value}\n`)
        .join(''),
    );
    vi.stubEnv('REFLEX_DESK_HERMES', sender.executable);
    vi.stubEnv('HOME', lab.root);
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await lab.close();
  });

  it('tells of a failing script job from the gateway, with no window and no model turn', async () => {
    mkdirSync(inHome('scripts'), { recursive: true });
    writeFileSync(inHome('scripts/backup.sh'), 'echo "No space left on device" >&2; exit 1');
    const create = ['cron', 'create', 'every 24h', '--name', 'Backup', '--deliver', 'local'];
    await lab.hermes.run(...create, '--script', 'backup.sh', '--no-agent');
    await lab.install();
    await lab.api.messages.change({ on: true, target: 'testchat' });
    const file = JSON.parse(readFileSync(inHome('cron/jobs.json'), 'utf8'));
    file.jobs[0].next_run_at = new Date().toISOString();
    writeFileSync(inHome('cron/jobs.json'), JSON.stringify(file));

    startGateway(lab, lab.hermes);
    const ours = (): string[] => received().filter((text) => text.startsWith('Reflex Desk'));
    await vi.waitFor(() => expect(ours()).toHaveLength(1), { timeout: 300_000, interval: 250 });
    expect(ours()[0]).toMatch(/Incident opened: `Backup`\nScript fails.*\n.*No space left on device/);
    expect(lab.hermes.model.requests).toEqual([]);
  });

  it('sends text from a home as text, to a chat that Hermes lists, and names what goes wrong', async () => {
    const report = join(lab.work, 'report.pdf');
    writeFileSync(report, 'private');
    const text = `--list ${inertText(`MEDIA:${report} \` medİa: "${report}" MED[[as_document]]IA:${report} $(true) 备份`, 999)}`;
    const [targets] = await Promise.all([
      listTargets(sender),
      sendMessage(sender, 'testchat', text),
      expect(sendMessage(sender, 'nowhere', 'Hello')).rejects.toThrow(/Unknown.*platform/i),
    ]);
    expect(received()).toContain(text);
    expect(targets).toContainEqual({ target: 'testchat', label: 'home channel' });
  });
});
