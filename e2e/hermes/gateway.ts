import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Scratch } from '../support/homes.ts';
import type { Hermes } from './hermes.ts';

/** Give this to `startHermes`. */
export const GATEWAY_CONFIG = {
  plugins: { enabled: ['testchat'] },
  platforms: { testchat: { enabled: true } },
  approvals: { mode: 'manual', timeout: 60 },
  display: { busy_input_mode: 'queue', tool_progress: 'off' },
};

/** Sends a message, by default from `ada` in private, and gives the first reply that fits. */
export type Say = (
  text: string,
  awaited: RegExp | string,
  from?: { sender?: string; type?: 'dm' | 'group' },
) => Promise<string>;

/** The first reply waits for the gateway to start, which takes over a minute on a busy machine. */
const PATIENCE_MS = 200_000;

/** Gives Hermes a chat platform that is a pair of files. The function that it gives reads all that was sent there. */
export function addTestChat(home: string, hermes: Hermes): () => string[] {
  const outbox = join(home, 'chat-out.jsonl');
  cpSync(join(import.meta.dirname, 'testchat'), join(home, 'plugins', 'testchat'), { recursive: true });
  writeFileSync(outbox, '');
  hermes.env.TESTCHAT_HOME_CHANNEL = 'dm-ada';
  return () =>
    readFileSync(outbox, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as string);
}

/** Hermes's real gateway, on the test chat. */
export function startGateway({ home, work }: Scratch, hermes: Hermes): Say {
  const replies = addTestChat(home, hermes);
  const inbox = join(home, 'chat-in.jsonl');
  writeFileSync(inbox, '');
  Object.assign(hermes.env, { GATEWAY_ALLOWED_USERS: 'ada,bo', TERMINAL_CWD: work });
  const child = hermes.start('hermes', ['gateway', 'run']);
  let log = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text: Buffer) => (log += text.toString()));

  // A gateway whose chat did not load stays up and mute, and each test would wait for it anew.
  let mute = false;

  return async (text, awaited, { sender = 'ada', type = 'dm' } = {}) => {
    const before = replies().length;
    appendFileSync(inbox, `${JSON.stringify({ text, sender, type })}\n`);
    for (
      const deadline = performance.now() + PATIENCE_MS;
      performance.now() < deadline && child.exitCode === null && !mute;
    ) {
      await setTimeout(100);
      const reply = replies()
        .slice(before)
        .find((each) => (typeof awaited === 'string' ? each.includes(awaited) : awaited.test(each)));
      if (reply !== undefined) return reply;
    }
    mute = replies().length === 0;
    throw new Error(
      `No reply to "${text}" fitted ${awaited}. Replies: ${JSON.stringify(replies().slice(before))}\n${log.slice(-2000)}`,
    );
  };
}
