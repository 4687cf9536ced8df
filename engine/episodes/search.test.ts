import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import { patternOf, splitAtMatches, searchTerms } from '../../shared/search.ts';
import { audit } from '../store/audit.ts';
import { searchAudit } from '../store/audit-search.ts';
import { saveEpisodes } from './save.ts';
import { searchCondition } from './search.ts';

const marks = (text: string, search: string): string[] =>
  splitAtMatches(text, patternOf(searchTerms(search))).filter((_piece, n) => n % 2 === 1);

function searcher(): (text: string, search: string) => boolean {
  const { desk } = testDesk();
  return (text, search) => {
    const asked = episode(text, [], { reply: null });
    saveEpisodes(desk, [asked]);
    const { sql, params } = searchCondition(desk, search);
    return (
      desk.store.sql(`SELECT 1 FROM episodes WHERE id = ? AND ${sql}`).get(asked.id, ...params) !== undefined
    );
  };
}

test('what search finds, it marks as it was written, in any script', () => {
  const finds = searcher();
  const cases: [text: string, search: string, ...marked: string[]][] = [
    ['Déployer le café', 'deploy CAFE', 'Déploy', 'café'],
    ['le café'.normalize('NFD'), 'café', 'café'.normalize('NFD')],
    ['Łódź, Tromsø, Đà Nẵng', 'lodz tromso da', 'Łódź', 'Tromsø', 'Đà'],
    ['Straße GROẞ Masse', 'strasse gross maße', 'Straße', 'GROẞ', 'Masse'],
    ['Þórður Ærø cœur', 'thordur aero coeur', 'Þórður', 'Ærø', 'cœur'],
    ['İSTANBUL ışık', 'istanbul ISIK', 'İSTANBUL', 'ışık'],
    ['Καλημέρα, ΟΔΟΣ ἀρχῆς', 'καλημερα οδός αρχης', 'Καλημέρα', 'ΟΔΟΣ', 'ἀρχῆς'],
    ['Ёлка', 'елк', 'Ёлк'],
    ['שָׁלוֹם مَرْحَبًا', 'שלום مرحبا', 'שָׁלוֹם', 'مَرْحَبًا'],
    ['ＡＢＣ ﬁle soft\u00adware', 'abc file software', 'ＡＢＣ', 'ﬁle', 'soft\u00adware'],
    ['नमस्ते दुनिया', 'दुनिया', 'दुनिया'],
    ['नमस्ते दुनिया', 'दान'],
    ['请重启服务器。', '服务', '服务'],
    ['请重启服务器。', '重 器', '重', '器'],
    ['重启nginx服务', 'nginx服务', 'nginx服务'],
    ['服务和务器', '服务器'],
    ['ｻｰﾊﾞｰを再起動', 'サーバー', 'ｻｰﾊﾞｰ'],
    ['バス', 'パス'],
    ['서버를 재시작'.normalize('NFD'), '서버', '서버'.normalize('NFD')],
    ['รีสตาร์ทเซิร์ฟเวอร์', 'เซิร์ฟ', 'เซิร์ฟ'],
    ['send the invoice', 'in', 'in'],
    ['send the invoice', 'voice'],
    ['plan B, not backup', 'b', 'B'],
    ['run bin/site on INV-1001', 'inv-1 bin/site', 'bin/site', 'INV-1'],
    ['the disk\nis full', '"disk is full"', 'disk\nis full'],
    ['l’été — déjà', "“l'ete deja”", 'l’été — déjà'],
    ['the disk is full', '"full disk"'],
    ['the disk is fuller', '"is full"'],
    ['the disk is fuller', '"is full', 'is full'],
    ['this OR that*', 'that* OR (this', 'this', 'OR', 'that'],
  ];
  for (const [text, search, ...marked] of cases)
    expect([search, finds(text, search), marks(text, search)]).toEqual([search, marked.length > 0, marked]);
});

test("a list's filter ignores case and accents too", () => {
  const { desk } = testDesk();
  for (const reason of ['Moved to ŁÓDŹ', 'Done ✅'])
    audit(desk, OPERATOR, { action: 'note', subject: 'x', reason });
  const found = (search: string): string[] => searchAudit(desk, { search }).map(({ reason }) => reason);
  expect(['lodz', '✅', '❌'].map(found)).toEqual([['Moved to ŁÓDŹ'], ['Done ✅'], []]);
});

test('any text is a search, and marking loses none of a text', () => {
  const finds = searcher();
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary' }), (text, other) => {
      expect(splitAtMatches(text + other, patternOf(searchTerms(other))).join('')).toBe(text + other);
      finds(text, other);
      if (searchTerms(text).length > 0) expect(finds(text, text)).toBe(true);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a match in a step is quoted, and no phrase runs from one text into the next', async () => {
  const { desk, api } = testDesk();
  const output = `${'all is well. '.repeat(20)}The disk is full\non /var`;
  const run = episode('check the disk', [sh('df', output)], { reply: 'Done.' });
  saveEpisodes(desk, [run]);
  await api.app.refresh();
  expect(await api.episodes.matches({ ids: [run.id], search: 'disk full' })).toEqual({
    [run.id]: '…well. all is well. The disk is full on /var',
  });
  expect((await api.outcomes.list({ filter: { search: '"disk done"' } })).total).toBe(0);
});
