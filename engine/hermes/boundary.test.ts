import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOOL_NAMES } from '../../shared/hermes/tools.ts';
import { fileText } from '../text/decode.ts';

const ROOT = join(import.meta.dirname, '../..');
const COMMENT = /^\s*(\/\/|\/?\*)/;

const LINES = ['engine', 'shared', 'cli', 'renderer', 'electron']
  .flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true }).map((name) =>
      `${top}/${String(name)}`.replaceAll('\\', '/'),
    ),
  )
  // A released migration is never edited.
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path) && !path.startsWith('engine/store/migrations/'))
  .flatMap((path) =>
    fileText(join(ROOT, path))
      .split('\n')
      .flatMap((line, at) => (COMMENT.test(line) ? [] : `${path}:${at + 1}: ${line.trim()}`)),
  );

const linesWith = (pattern: RegExp, allowed: RegExp[]): string[] =>
  LINES.filter((line) => pattern.test(line) && !allowed.some((each) => each.test(line)));

const HERMES = /^(engine|shared)\/hermes\//;
/** Stored episodes cannot be read without the compression dictionary's exact bytes. */
const DICTIONARY = /^engine\/episodes\/body\.ts:\d+: '/;

test("only the hermes folders name Hermes's tools", () => {
  // "memory" and "patch" are ordinary words too, so they count only beside a tool.
  const unmistakable = TOOL_NAMES.filter((name) => name.includes('_')).join('|');
  const named = new RegExp(
    `\\b(${unmistakable})\\b|['"]terminal['"]|\\btools?\\b\\W+['"](${TOOL_NAMES.join('|')})['"]`,
  );
  const otherMeanings = [
    /\bvia\b/, // How a skill was loaded, a documented value.
    /\.action === /, // A staged write's action.
    /^engine\/reflexes\/program\/export\/(runtime\.ts|python\.ts.*`\w+\()/, // The exported script's own functions.
  ];
  expect(linesWith(named, [HERMES, DICTIONARY, ...otherMeanings])).toEqual([]);
});

test("only the hermes folders build paths from the names of Hermes's files", () => {
  const named =
    /['`](SKILL\.md|config\.yaml|state\.db|auth\.json|\.env)['`]|['`](skills|scripts|memories|cron|pending)\//;
  // The screens show a skill's files as the operator knows them.
  expect(linesWith(named, [HERMES, /^renderer\//])).toEqual([]);
});

test('bytes become text in one place', () => {
  const decodes = /TextDecoder|(toString\(|readFile(Sync)?\(.*)'utf|(bytes|readBlob\(.*\))\??\.toString\(\)/;
  expect(linesWith(decodes, [/^engine\/text\/decode\.ts/])).toEqual([]);
});
