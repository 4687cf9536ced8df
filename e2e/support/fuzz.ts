import fc from 'fast-check';

/** `FUZZ=50` tries fifty times as many inputs. */
export const runs = (quick: number): { numRuns: number } => ({
  numRuns: quick * Number(process.env.FUZZ ?? 1),
});

/** Longer than any run with `FUZZ` takes. */
export const FUZZ_MS = 3_600_000;

const AWKWARD = [
  '\0',
  '\r',
  '\r\n',
  '\t',
  '\u00a0',
  '\u2028',
  '\uFEFF',
  '\ud83d',
  '😀',
  'é',
  '__proto__',
  'constructor',
];

/** Text made of a format's own marks, and of characters that trip parsers up. */
export function madeOf(pieces: string[], maxLength = 12): fc.Arbitrary<string> {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 8 },
    { arbitrary: fc.constantFrom(...AWKWARD), weight: 1 },
  );
  return fc.array(piece, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** A sound sample in which a few words or marks are replaced, or have something put before them. */
export function mangled(sample: string, pieces: string[]): fc.Arbitrary<string> {
  const tokens: string[] = sample.match(/\w+|\s+|[^]/g) ?? [];
  const edit = fc.tuple(fc.noBias(fc.nat(tokens.length)), fc.nat(1), madeOf(pieces, 2));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((all, [at, cut, text]) => all.toSpliced(at, cut, text), tokens).join(''));
}

export const YAML_MARKS = [
  ...[
    '\n',
    '\n  ',
    '\n- ',
    ' ',
    ': ',
    '? ',
    '# ',
    ',',
    '[',
    ']',
    '{',
    '}',
    '"',
    "'",
    '|',
    '>',
    '\\',
    '---',
    '...',
  ],
  ...[
    '&a ',
    '*a',
    '<<: ',
    '!!set ',
    '!!binary ',
    '!x ',
    '~',
    'no',
    '0',
    '-1',
    '1e999',
    '.nan',
    '2026-01-02',
    'a',
  ],
];
