import { expect, test } from 'vitest';
import { deadLinks } from './support-links.ts';

const FILES = ['templates', 'templates/mail.txt'];

test.each([
  ['See [ports](references/ports.md#north).', ['references/ports.md']],
  [
    'See [it](./assets/sea%20map.png) and references/päivä.md.',
    ['assets/sea map.png', 'references/päivä.md'],
  ],
  ['Read `references/a.md`, then run `scripts/go.py`.', ['references/a.md', 'scripts/go.py']],
  ['```\npython ${HERMES_SKILL_DIR}/scripts/go.py\n```', ['scripts/go.py']],
  ['Fill in templates/mail.txt or templates/fax.txt.', ['templates/fax.txt']],
  ['In the repository, run `scripts/build.sh`.', []],
  ['For example:\n```\n[API](references/api.md)\n```', []],
  ['https://example.org/references/a.md, ../other/references/b.md, ~/references/c.md', []],
  ['references/<topic>.md, references/*.md, references/{a}.md, the references/ folder', []],
])('%j lacks %j', (text, paths) => {
  expect(deadLinks(text, (path) => FILES.includes(path)).map(({ path }) => path)).toEqual(paths);
});
