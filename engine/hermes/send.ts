import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { TargetChoice } from '../../shared/contract/messages.ts';
import { Refusal } from '../../shared/reason.ts';
import { maskSecrets } from '../text/secrets.ts';

const PATIENCE_S = 120;
const LONGEST_ERROR = 300;

const Answer = z.object({ success: z.boolean(), skipped: z.boolean(), error: z.string() }).partial();
const Chat = z.object({ id: z.coerce.string(), name: z.string().nullish() });
const Directory = z.object({ platforms: z.record(z.string(), z.array(Chat)) });

export interface Messenger {
  executable: string;
  homePath: string;
}

/**
 * Text from a home, as a code span that nothing acts on. Hermes attaches a file for `MEDIA:path` in any case, and on
 * Weixin for a bare path outside code; it obeys `[[as_document]]`; and a tag makes a Telegram message HTML.
 * Platforms act on `<!channel>`, `@everyone` and links.
 */
export function inertText(text: string, longest: number): string {
  const letters = Array.from(
    text
      .replace(/\p{Cf}/gu, '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  );
  const inert = (letters.length > longest ? [...letters.slice(0, longest - 1), '…'] : letters)
    .join('')
    .replace(/(med.a):/giu, '$1 :')
    .replace(/\[(?=\[)|\](?=\()|(?<!\w)@/g, '$& ')
    .replaceAll('`', "'")
    .replaceAll('<', '‹')
    .replaceAll('>', '›');
  return `\`${inert || '?'}\``;
}

/** Plugins may print before the answer, which starts a line of its own. */
function answerIn<T>(stdout: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(/^\{\s*$[^]*^\}/m.exec(stdout)?.[0] ?? ''));
  } catch {
    return undefined;
  }
}

function refusal(cause: string): Refusal {
  return new Refusal('send_failed', maskSecrets(cause).slice(0, LONGEST_ERROR));
}

function runSend({ executable, homePath }: Messenger, args: string[], input = ''): Promise<string> {
  // Given a root, Hermes moves on to its active profile.
  const profile = existsSync(join(homePath, 'active_profile')) ? ['--profile', 'default'] : [];
  const env = {
    TMPDIR: tmpdir(),
    ...process.env,
    HERMES_HOME: homePath,
    HERMES_DISABLE_LAZY_INSTALLS: '1',
    PYTHONIOENCODING: 'utf-8',
  };
  const options = { env, cwd: homedir(), timeout: PATIENCE_S * 1000, killSignal: 9, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(
      executable,
      [...profile, 'send', '--json', ...args],
      options,
      (error, out, err) => {
        const answer = answerIn(out, Answer);
        // A message that went out has gone, however Hermes then ends.
        if (!error || (answer?.success && !answer.error)) return resolve(out);
        if (error.killed) return reject(refusal(`Hermes gave no answer in ${PATIENCE_S} seconds.`));
        reject(refusal(answer?.error || err.trim().split('\n').at(-1) || error.message));
      },
    );
    // Its exit says why it did not read.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Calls no model. Hermes adds the message to the chat's transcript, as it does a job's report. */
export async function sendMessage(sender: Messenger, target: string, text: string): Promise<void> {
  const answer = answerIn(await runSend(sender, [`--to=${target}`, '--file=-'], text), Answer);
  if (!answer?.success || answer.skipped)
    throw refusal(answer?.error ?? 'Hermes did not say that it was sent.');
}

/** Each platform's home channel, then the chats that the gateway has seen there. */
export async function listTargets(sender: Messenger): Promise<TargetChoice[]> {
  const directory = answerIn(await runSend(sender, ['--list']), Directory);
  if (!directory) throw refusal('Hermes’s list of chats could not be read.');
  return Object.entries(directory.platforms).flatMap(([platform, chats]) => [
    { target: platform, label: 'home channel' },
    ...chats.map(({ id, name }) => ({ target: `${platform}:${id}`, label: name ?? id })),
  ]);
}
