import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mayRunOn } from '../../../shared/reflex/new-values.ts';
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

/** `runs`, or the code of the reason why not. */
function fate(among: typeof matcher, text: string) {
  const { fit, reasons } = among.match(text, { now });
  return fit ? (mayRunOn(fit.unknown) ? 'runs' : 'new_value') : reasons[0]?.code;
}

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
  ])('is read: %s', (text, slots) => {
    expect(match(text).fit?.slots).toEqual(slots);
  });
});

describe('a near miss', () => {
  it.each([
    ["don't bill Acme Tiles 200 EUR", 'negation'],
    ['bill Acme Tiles 200 EUR but check with me first', 'condition'],
    ['did you bill Acme Tiles 200 EUR?', 'question'],
    ['bill Not Acme 200 EUR', 'new_value'],
    ['charge 2h to Zenith and delete the draft', 'new_value'],
    ['charge 2h to total', 'new_value'],
    ['charge 2h to 2026', 'new_value'],
    ["charge 2h to Copperline's Lawyer", 'new_value'],
    ['charge 2h to Acme Tiles Website', 'new_value'],
    ['charge 2h to $(Reboot)', 'new_value'],
    ['charge 2h to `Reboot`', 'new_value'],
    ['Hello Fresh owes 20, bill them', 'new_value'],
    ['给他记30元', 'new_value'],
    ['welcome Copperline (eve@kiln.example)', 'new_value'],
    ['charge 2h to "$(Reboot)"', 'outside_limits'],
    ['charge 2h to Zenith\nZoo', 'outside_limits'],
    ['bill Acme Tiles 90000 EUR', 'outside_limits'],
    ['charge -2h to Copperline', 'outside_limits'],
    ['charge 2h to --Force', 'outside_limits'],
    ['resize ../secret.jpg', 'outside_limits'],
    ['resize /etc/a.jpg', 'outside_limits'],
    ['resize a/b.jpg and c.jpg', 'outside_limits'],
    ['resize shot-2027-13-45.jpg', 'outside_limits'],
    ['errors in the api log since 2026-02-30', 'outside_limits'],
    ['pair red green blue', 'ambiguous_split'],
    ['back up the site ❌', 'unaccounted_words'],
  ])('does not fire: %s', (text, code) => {
    expect(fate(matcher, text)).toBe(code);
  });

  it.each([
    ['pay Zenith', 'runs'],
    ['pay Not Acme', 'negation'],
    ['pay Zenith and Lotus', 'second_task'],
    ['pay her', 'follow_up'],
    ['pay Acme Tiles Website', 'extra_words'],
    ['pay Zenith redesign', 'extra_words'],
    ['pay $(Reboot)', 'outside_limits'],
    ['pay 2027-13-45', 'outside_limits'],
  ])('is still doubted with `take`: %s', (text, code) => {
    const who = { ...name, new_values: 'take' } as Slot;
    expect(fate(buildMatcher([reflex('pay', ['pay {{who}}'], { who })]), text)).toBe(code);
  });

  it('never runs on an unquoted word that the slot has not seen', () => {
    const word = fc.stringMatching(/^[a-zA-Zа-яα-ω一-丿]{1,8}$/);
    fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), (words) => {
        expect(fate(matcher, `charge 2h to ${words.join(' ')}`)).not.toBe('runs');
      }),
    );
  });
});

describe('a new value', () => {
  const using = (slot: Slot, command: string, value: string) => {
    const { file } = reflex('task', ['use {{it}}'], { it: slot });
    const steps = [{ id: 's', tool: 'terminal', args: { command } }];
    return fate(buildMatcher([{ file: { ...file, steps } }]), `use ${value}`);
  };
  const text = (...seen: string[]): Slot => ({ type: 'text', seen });

  it.each<[string, Slot, string, string]>([
    ['2.0.1-rc1', text('1.4.2', 'v1.5.0'), './x {{it}}', 'runs'],
    ['10.0.0.9', text('10.0.0.1'), './x {{it}}', 'runs'],
    ['10.0.0.999', text('10.0.0.1'), './x {{it}}', 'outside_limits'],
    ['20M', text('5M'), './x {{it}}', 'runs'],
    ['20th', text('5M'), './x {{it}}', 'new_value'],
    ['web-09', text('web-01'), './x {{it}}', 'new_value'],
    ['28/02/2027', text('03/04/2026'), './x {{it}}', 'runs'],
    ['"31/02/2027"', text('03/04/2026'), './x {{it}}', 'outside_limits'],
    ['20271345', text('20260304'), './x {{it}}', 'outside_limits'],
    ['2027-13', text('2026-03'), './x {{it}}', 'outside_limits'],
    ['2027-13-45', { type: 'text', pattern: String.raw`\d+-\d+-\d+` }, './x {{it}}', 'outside_limits'],
    ['*.py', text('*.js', '*.c'), 'find . -name {{it}}', 'runs'],
    ['empty', text('*.js', '*.c'), 'find . -name {{it}}', 'new_value'],
    ['*.py', text('*.js', '*.c'), 'find . -name {{it}} -delete', 'new_value'],
    ['a/b.log', { type: 'path' }, 'gzip {{it}}', 'runs'],
    ['a/b.log', { type: 'path' }, 'rm {{it}}', 'new_value'],
    ['"a/b.log"', { type: 'path' }, 'rm {{it}}', 'new_value'],
    ['https://kiln.example/a?b=1', { type: 'url' }, 'curl {{it}}', 'runs'],
    ['https://kiln.example/a', { type: 'url' }, 'curl -d @report {{it}}', 'new_value'],
    ['4500', { type: 'number' }, './sms.sh {{it}}', 'runs'],
    ['4915112345678', { type: 'number' }, './sms.sh {{it}}', 'new_value'],
  ])('is open only where it can be checked: %s', (value, slot, command, wanted) => {
    expect(using(slot, command, value)).toBe(wanted);
  });

  it.each([
    ['grep {{who}} clients.csv', '{{id}},{{who}}', 'runs'],
    ['grep {{who}} clients.csv', 'Results for {{who}}', 'new_value'],
    ['echo {{who}}', '{{who}}', 'new_value'],
    ['./crm find {{who}}', 'query: {{who}}', 'new_value'],
    ['./crm add {{who}}', '{{id}},{{who}}', 'new_value'],
  ])('is vouched for only by a lookup that gives it as a field: %s', (command, shape, wanted) => {
    const { file } = reflex('pay', ['pay {{who}}'], { who: name });
    const steps = [
      { id: 'find', tool: 'terminal', args: { command }, expect: { shapes: [shape] } },
      { id: 'pay', tool: 'terminal', args: { command: './pay {{who}}' } },
    ];
    expect(fate(buildMatcher([{ file: { ...file, steps } }]), 'pay Zenith')).toBe(wanted);
  });

  it('makes no known reading ambiguous', () => {
    const both = buildMatcher([
      reflex('one', ['pay {{who}}'], { who: name }),
      reflex('all', ['pay everyone']),
    ]);
    expect(both.match('pay everyone', { now }).fit?.reflex.file.name).toBe('all');
  });
});

describe('a question', () => {
  const settle = reflex('settle', ['{{who}} paid', '{{who}} πλήρωσε'], { who: name });
  const check = reflex('check', ['{{who}} paid?'], { who: name });

  it.each(['#?', '#？', '#؟', '¿#', '#\u037e', '#;', '#?!', '"#?"', '#? Thanks', 'please #?'])(
    'fires no phrasing that was learned as an order: %s',
    (form) => {
      expect(fate(buildMatcher([settle]), form.replace('#', 'Copperline paid'))).toBe('question');
    },
  );

  it('is told from an order by its mark, and from a polite request by its opening', () => {
    const both = buildMatcher([settle, check]);
    const fired = ['Copperline paid', 'Copperline paid？'].map(
      (text) => both.match(text, { now }).fit?.reflex,
    );
    expect(fired).toEqual([settle, check]);
    expect(fate(both, 'Copperline πλήρωσε;')).toBe('question');
    expect(fate(buildMatcher([check]), 'Copperline paid')).toBe('no_question');
    expect(fate(matcher, 'Could you back up the site?')).toBe('runs');
    expect(fate(matcher, 'bill Copperline 3 EUR?')).toBe('question');
    expect(fate(matcher, 'charge 2h to "Guess?"')).toBe('runs');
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

it('survives any text, and gives only values that stand in it', () => {
  const pieces = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom('charge ', '2h ', 'to ', 'Zenith', ' ', '"', '\ue000', '{{who}}', 'pair '),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (all) => {
      const text = `charge 2h to ${all.join('')}`;
      const who = (fate(matcher, text) === 'runs' && match(text).fit?.slots.who) || '';
      expect(text.replace(/ +/g, ' ')).toContain(who);
      expect(who).not.toMatch(/^-|[$`;|\n"]/);
    }),
    { numRuns: 500 },
  );
});
