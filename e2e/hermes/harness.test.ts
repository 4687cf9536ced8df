import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchHome } from '../support/homes.ts';
import { startHermes } from './hermes.ts';
import { follows, shell } from './model.ts';
import { venv } from './venv.ts';

describe.skipIf(!venv)('real Hermes with the scripted model', () => {
  it('runs the tools that the script calls, for a person and for a cron job, and every request is counted', async () => {
    const scratch = scratchHome();
    const script = follows([
      [/greet (\w+)/, ([, name]) => [shell(`echo ${name} >> greeted`), `Hello, ${name}.`]],
    ]);
    const hermes = await startHermes(scratch, { script });
    onTestFinished(() => {
      hermes.close();
      scratch.remove();
    });

    expect(await hermes.ask('greet Ada')).toContain('Hello, Ada.');
    expect(await hermes.runJob(await hermes.createJob('greet Bo'))).toContain('Hello, Bo.');
    expect(readFileSync(join(scratch.work, 'greeted'), 'utf8')).toBe('Ada\nBo\n');
    expect(hermes.model.requests.map(({ kind }) => kind)).toEqual(['turn', 'turn', 'turn', 'turn']);
  });
});
