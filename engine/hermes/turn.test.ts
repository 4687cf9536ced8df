import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { meansSilence } from './turn.ts';

const REPLIES: [reply: string, inCron: boolean, inChat: boolean][] = [
  [' [silent]\n', true, true],
  ['no   reply', true, true],
  ['[SILENT] No changes.', true, false],
  ['2 filtered\n\nNO_REPLY', true, false],
  ['Silent\nAll is well.', true, false],
  ['*NO_REPLY*', true, true],
  ['All three are up.\n\n**[SILENT]**', true, false],
  ['【静默】', true, true],
  ['沉默。', true, true],
  ['[静默] 没有变化', true, false],
  ['静默模式已关闭', false, false],
  ['[SILENT', false, false],
  ['Silent retry succeeded', false, false],
  ['I could stay [SILENT], but the disk is full.', false, false],
  ['Disk full\n[SILENT]\nAct now', false, false],
  ['', false, false],
];

test("the engine and the plugin both follow Hermes's rules of silence, cron's and the gateway's", () => {
  const script = `import json, sys
from plugin.wire import means_silence
print(json.dumps([[r, means_silence(r, "cron"), means_silence(r, "telegram")] for r, *_ in json.load(sys.stdin)]))`;
  const plugin = execFileSync('python3', ['-B', '-c', script], {
    input: JSON.stringify(REPLIES),
    encoding: 'utf8',
  });
  expect(JSON.parse(plugin)).toEqual(REPLIES);
  expect(REPLIES.map(([reply]) => [reply, meansSilence(reply), meansSilence(reply, 'telegram')])).toEqual(
    REPLIES,
  );
});
