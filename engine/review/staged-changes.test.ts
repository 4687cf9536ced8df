import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { putFile, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';

const MEMORY = 'memories/MEMORY.md';

it('a staged memory write leaves a file that is not UTF-8 as it is', async () => {
  const { api, home, waiting } = await testInbox();
  const bytes = Buffer.from('Likes the café.', 'latin1');
  putFile(home, MEMORY, '');
  writeFileSync(join(home, MEMORY), bytes);
  stage(home, 'm1', { action: 'add', target: 'memory', content: 'Works late.' }, 'memory');
  await waiting();
  await expect(api.inbox.approve({ id: 'm1' })).rejects.toThrow('MEMORY.md is not UTF-8');
  expect(readFileSync(join(home, MEMORY))).toEqual(bytes);
});
