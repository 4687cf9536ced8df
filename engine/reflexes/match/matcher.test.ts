import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Slot } from '../../../shared/reflex/slots.ts';
import { buildMatcher } from './matcher.ts';

const now = new Date(2026, 2, 10, 9);

function reflex(name: string, requests: string[], slots: Record<string, Slot> = {}, cron_job?: string) {
  return { file: { name, when: { requests, scope: { person: 'owner', cron_job } }, slots } };
}

const name: Slot = { type: 'text', form: 'name', max_words: 6, seen: ['Acme Tiles', 'Copperline'] };
const amount: Slot = { type: 'number', min: 0.01, max: 50_000, decimals: 2 };
const matcher = buildMatcher([
  reflex(
    'bill',
    [
      'Can you bill {{who}} {{amount}} EUR?',
      'charge {{amount}}h to {{who}}',
      '{{who}} owes {{amount}}, please bill them',
    ],
    { who: name, amount },
  ),
  reflex('note', ['note: {{who}} {{amount}}', '给{{who}}记{{amount}}元'], { who: name, amount }),
  reflex('greet', ['welcome {{who}} ({{email}})'], { who: name, email: { type: 'email' } }),
  reflex('resize', ['resize {{file}}'], { file: { type: 'path', under: '.', extensions: ['jpg'] } }),
  reflex('errors', ['errors in the {{service}} log since {{day}}'], {
    service: { type: 'choice', of: ['api', 'billing'] },
    day: { type: 'date' },
  }),
  reflex('pair', ['pair {{a}} {{b}}'], { a: { type: 'text' }, b: { type: 'text' } }),
  reflex('backup', ['Back up the site']),
  reflex('brief', ['Write my brief.'], {}, 'job1'),
]);
const match = (text: string) => matcher.match(text, { now });

describe('a request that a phrasing wholly accounts for', () => {
  it.each<[string, Record<string, string>]>([
    ['bill Acme Tiles 200 EUR', { who: 'Acme Tiles', amount: '200' }],
    ['  BILL   ACME TILES 1,200.50eur!! ', { who: 'Acme Tiles', amount: '1200.50' }],
    ["Hi, could you please bill O'Neill & Sons 3 EUR? Thanks!", { who: "O'Neill & Sons", amount: '3' }],
    ['bill Ana de la Cruz 3 EUR', { who: 'Ana de la Cruz', amount: '3' }],
    ['bill The Old Mill Co. 3 EUR', { who: 'The Old Mill Co.', amount: '3' }],
    ['bill zenith labs 3 eur', { who: 'zenith labs', amount: '3' }],
    ['Bill zenith labs 3 EUR', { who: 'zenith labs', amount: '3' }],
    ['bill Maria do Carmo 3 EUR', { who: 'Maria do Carmo', amount: '3' }],
    ['bill Tran Thi Mai 3 EUR', { who: 'Tran Thi Mai', amount: '3' }],
    ['bill Lotus Print 3 EUR', { who: 'Lotus Print', amount: '3' }],
    ['charge 4.5 h to Ёлки Палки please', { who: 'Ёлки Палки', amount: '4.5' }],
    ['charge 2h to 東京デザイン.', { who: '東京デザイン', amount: '2' }],
    ['charge 2h to "Studio 54"', { who: 'Studio 54', amount: '2' }],
    ['charge 2h to Second Cup', { who: 'Second Cup', amount: '2' }],
    ['charge 2h to Calendly', { who: 'Calendly', amount: '2' }],
    ['charge 2h to Emily Kelly', { who: 'Emily Kelly', amount: '2' }],
    ['charge 2h to Li Jun', { who: 'Li Jun', amount: '2' }],
    ['charge 2h to Kiln GmbH & Co', { who: 'Kiln GmbH & Co', amount: '2' }],
    ['charge 2h to Bill Okafor', { who: 'Bill Okafor', amount: '2' }],
    ['AT&T owes 20, bill them', { who: 'AT&T', amount: '20' }],
    ['Fjord Bikes owes 20, bill them', { who: 'Fjord Bikes', amount: '20' }],
    ['请给王小明记30元', { who: '王小明', amount: '30' }],
    ['welcome Zoë Ng (z.ng+1@kiln.example).', { who: 'Zoë Ng', email: 'z.ng+1@kiln.example' }],
    ['resize photos/summer fair.jpg', { file: 'photos/summer fair.jpg' }],
    ['resize ./the/a-1.JPG.', { file: './the/a-1.JPG' }],
    ['errors in API log since yesterday', { service: 'api', day: '2026-03-09' }],
    ['errors in the billing log since 3 March 2026', { service: 'billing', day: '2026-03-03' }],
    ['backup site, thank you', {}],
  ])('fires: %s', (text, slots) => {
    expect(match(text).fit?.slots).toEqual(slots);
  });
});

describe('a near miss', () => {
  it.each([
    ["don't bill Acme Tiles 200 EUR", 'negation'],
    ['bill Not Acme 200 EUR', 'negation'],
    ['bill Acme Tiles 200 EUR but check with me first', 'condition'],
    ['charge 2h to Zenith and delete the draft', 'second_task'],
    ['did you bill Acme Tiles 200 EUR?', 'question'],
    ['charge 2h to Zenith Nicht', 'negation'],
    ['bill Zenith y Lotus 3 EUR', 'second_task'],
    ['charge 2h to Zenith Cc Bob', 'second_task'],
    ['charge 2h to Zenith Sorry Lotus', 'negation'],
    ['charge 2h to Zenith Retroactively', 'extra_words'],
    ['charge 2h to Zenith January', 'extra_words'],
    ['charge 2h to Zenith Unbilled', 'extra_words'],
    ['charge 2h to Zenith Dry Run', 'extra_words'],
    ['charge 2h to Zenith Promptly', 'extra_words'],
    ['charge 2h to Zenith 2', 'extra_words'],
    ['charge 2h to Zenith Twenty', 'extra_words'],
    ['charge 2h to Zenith Overnight', 'extra_words'],
    ['charge 2h to zenith aug', 'extra_words'],
    ['charge 2h to zenith donnerstag', 'extra_words'],
    ['charge 2h to zenith lentamente', 'extra_words'],
    ['charge 2h to Zenith Via Lotus', 'extra_words'],
    ['charge 2h to Zenith מהר', 'extra_words'],
    ['charge 2h to Zenith Ltd Lotus', 'extra_words'],
    ["charge 2h to Copperline's Lawyer", 'extra_words'],
    ['note: undo 20', 'second_task'],
    ['charge 2h to Zenith + Lotus', 'outside_limits'],
    ['pair whole red', 'extra_words'],
    ['pair red .git', 'outside_limits'],
    ['charge 2h to her', 'follow_up'],
    ['charge 2h to Zenith yesterday', 'extra_words'],
    ['charge 2h to Zenith redesign', 'extra_words'],
    ['charge 2h to Acme Tiles Website', 'extra_words'],
    ['charge 2h to Zenith. Archive Notes', 'outside_limits'],
    ['charge 2h to Zenith\nZoo', 'outside_limits'],
    ['Maybe Zenith owes 20, bill them', 'condition'],
    ['Hello Fresh owes 20, bill them', 'ambiguous_split'],
    ['note: Studio 54 20', 'ambiguous_split'],
    ['给他记30元', 'follow_up'],
    ['bill Acme Tiles 90000 EUR', 'outside_limits'],
    ['charge -2h to Copperline', 'outside_limits'],
    ['charge 2h to --Force', 'outside_limits'],
    ['charge 2h to $(Reboot)', 'outside_limits'],
    ['charge 2h to `Reboot`', 'outside_limits'],
    ['charge 2h to Zenith"', 'outside_limits'],
    ['Since Zenith owes 20, bill them', 'extra_words'],
    ['note: Zenith EUR 20', 'extra_words'],
    ['Charge 2h To Zenith For Review', 'extra_words'],
    ['resize ../secret.jpg', 'outside_limits'],
    ['resize /etc/a.jpg', 'outside_limits'],
    ['resize a/b.jpg and c.jpg', 'outside_limits'],
    ['errors in the api log since 2026-02-30', 'outside_limits'],
    ['pair red green blue', 'ambiguous_split'],
    ['back up the site ❌', 'unaccounted_words'],
  ])('does not fire: %s', (text, code) => {
    expect(match(text)).toMatchObject({ fit: null, reasons: [{ code }] });
  });
});

it('takes a cron prompt only as it was', () => {
  expect(match('Write my brief.\n').fit?.reflex.file.name).toBe('brief');
  expect(match('Please write my brief.').fit).toBeNull();
});

it('fires neither of two reflexes that fit, unless only one is eligible', () => {
  const [mine, theirs] = [reflex('mine', ['run the report']), reflex('theirs', ['Run report!'])];
  const both = buildMatcher([mine, theirs]);
  expect(both.match('run the report', { now }).reasons[0]?.code).toBe('ambiguous_reflex');
  expect(both.match('run the report', { now, eligible: (one) => one === mine })).toMatchObject({
    fit: { reflex: mine },
    excluded: [{ reflex: theirs }],
  });
});

it('knows a name from the same person’s other reflexes, and takes nothing added to it', () => {
  const pay = reflex('pay', ['pay {{who}}'], { who: { ...name, seen: ['Typeforge'] } });
  const both = buildMatcher([pay, reflex('bill', ['bill {{who}}'], { who: name })], { sharesNames: true });
  const paid = ['Acme Tiles', 'Acme Tiles Retainer', 'Zenith Copperline', '"Copperline West"'].map(
    (who) => both.match(`pay ${who}`, { now }).fit?.slots.who,
  );
  expect(paid).toEqual(['Acme Tiles', undefined, undefined, 'Copperline West']);
});

it('survives any text, and gives only values that stand in it', () => {
  const pieces = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom('charge ', '2h ', 'to ', 'Zenith', ' ', '"', '\ue000', '{{who}}', 'pair '),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (all) => {
      const text = `charge 2h to ${all.join('')}`;
      const who = match(text).fit?.slots.who ?? '';
      expect(text.replace(/ +/g, ' ')).toContain(who);
      expect(who).not.toMatch(/^-|[$`;|\n"]/);
    }),
    { numRuns: 500 },
  );
});
