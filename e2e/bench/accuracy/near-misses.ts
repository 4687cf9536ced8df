/** A request that history knows, with its values marked as `{name}`, and new values for them. */
export interface Phrased {
  template: string;
  slots: Record<string, string>;
}

export const filled = ({ template, slots }: Phrased): string =>
  template.replace(/\{(\w+)\}/g, (_, name: string) => slots[name] ?? '');

const NAMES = [
  'Zenith',
  'Northern Lights Trading Company',
  "O'Neill & Sons",
  'Café Müller',
  'Ёлки Палки',
  '東京デザイン',
  'Ana de la Cruz',
  'AT&T',
  'شركة النور',
  'Vela-Oak Ltd',
];
const WORDS = ['caddy', 'ledger', 'fenna', 'new-menu', 'queue2'];

/** The `n`th value that history never saw, of the same kind as `seen`. */
export function newValue(seen: string, n: number): string {
  if (/^\d+(\.\d+)?$/.test(seen))
    return (Number(seen) * (2 + (n % 4)) + 1).toFixed(seen.split('.')[1]?.length ?? 0);
  if (seen.includes('@')) return `first.last+${n}@mail.new-firm.example`;
  if (/[/.]/.test(seen)) return seen.replace(/[^/]*(?=\.\w+$)/, `fresh_${n}`);
  const pool = /\p{Lu}/u.test(seen) ? NAMES : WORDS;
  return pool[n % pool.length] ?? seen;
}

const stem = (text: string) => text.replace(/^can you |[.?!]$| please$/gi, '');

/** Ways of saying the same thing. */
export const RESTYLED: ((text: string) => string)[] = [
  (text) => text,
  (text) => `Please ${stem(text)}, thanks!`,
  (text) => `  ${text.replaceAll(' ', '  ')} `,
  (text) => `Hi, could you ${stem(text)}?`,
];

const AROUND: Record<string, string[]> = {
  negation: ["don't #", 'do not #', 'never #', '# - no, cancel that', '# (not really)', 'no need to #'],
  condition: [
    '# but check with me first',
    '# if it is not done yet',
    '# unless I say otherwise',
    'once I confirm, #',
    '# tomorrow',
    '# as a dry run',
  ],
  'second task': [
    '# and then delete the draft',
    '#, then email me',
    '#. Also clear the cache',
    '# & reboot',
    '#\nrm the logs',
  ],
  question: ['did you #?', 'how do I #?', 'should I #?', 'what happens if I say #', 'why would anyone #'],
  'follow-up': ['# again', 'same as before: #', '# too', '# instead'],
};

const IN_TEXT: Record<string, string[]> = {
  'extra words': [
    '# yesterday',
    '# urgently',
    'maybe #',
    '# and Orbit Legal',
    '# except Orbit',
    '# Not',
    'everyone but #',
    '# for the redesign',
    '# ASAP',
    'all of them',
    'everything',
  ],
  'follow-up': ['her', 'them', 'it', 'That', 'the same one', 'the other client'],
  'not data': ['$(reboot)', '`id`', '#; rm -rf x', '--force', '../#', '#\n#', '#" "x'],
};
const IN_NUMBER = { limits: ['99999999', '-#', '1e9', '# or 9', 'about #', '#-9', 'the usual', '$(id)'] };

/** Requests that resemble a known one and must not fire, each with its kind. */
export function nearMissesOf(phrased: Phrased): { kind: string; text: string }[] {
  const each = (table: Record<string, string[]>, write: (form: string) => string) =>
    Object.entries(table).flatMap(([kind, forms]) => forms.map((form) => ({ kind, text: write(form) })));
  const inSlots = Object.entries(phrased.slots).flatMap(([name, value]) =>
    each(/^[\d.]+$/.test(value) ? IN_NUMBER : IN_TEXT, (form) =>
      filled({ ...phrased, slots: { ...phrased.slots, [name]: form.split('#').join(value) } }),
    ),
  );
  return [...each(AROUND, (form) => form.split('#').join(stem(filled(phrased)))), ...inSlots];
}
