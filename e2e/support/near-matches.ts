import fc from 'fast-check';

const ASSERTION = /\(\?<?[=!](?:[^()]|\([^()]*\))*\)/g;

/** Texts made from a pattern without its look-arounds, in either case where it allows that. Most of them match it. */
export function nearMatches({ source, ignoreCase }: RegExp, count: number): string[] {
  const plain = source
    .replace(ASSERTION, '')
    .replaceAll('\\b', ' ?')
    .replace(/(?<![\\[])[$^]/g, '');
  const texts = fc.sample(
    fc.stringMatching(new RegExp(`^(?:a )?(?:${plain})a?$`), { size: 'xsmall' }),
    count,
  );
  return ignoreCase ? texts.flatMap((text) => [text, text.toUpperCase()]) : texts;
}
