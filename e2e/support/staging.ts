import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Proposal } from '../../shared/proposal.ts';
import { type TestDesk, testDesk } from './desk.ts';
import { putFile, skillText } from './staged-files.ts';

export interface TestInbox extends TestDesk {
  read: (path: string) => string;
  /** Indexes, then lists what waits. */
  waiting: () => Promise<Proposal[]>;
  /** Indexes, then finds a proposal in any state without opening it. */
  find: (id: string) => Promise<Proposal | undefined>;
}

/** A desk that has already seen a home with these skills, each in `skills/<name>`. */
export async function testInbox(
  skills: Record<string, string> = { notes: skillText('notes') },
): Promise<TestInbox> {
  const test = testDesk();
  for (const [name, text] of Object.entries(skills)) putFile(test.home, `skills/${name}/SKILL.md`, text);
  const list = async (decided: number): Promise<Proposal[]> => {
    await test.api.app.refresh();
    return test.api.inbox.list({ decided });
  };
  await list(0);
  return {
    ...test,
    read: (path) => readFileSync(join(test.home, path), 'utf8'),
    waiting: () => list(0),
    find: async (id) => (await list(1000)).find((proposal) => proposal.id === id),
  };
}
