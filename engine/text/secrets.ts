import { cueFinder } from './cues.ts';

/** What stands in for a secret. */
export const MASK = '[masked]';

export interface Secret {
  /** What it looks like, for people: "GitHub token". */
  kind: string;
  start: number;
  end: number;
}

interface Rule {
  kind: string;
  /** Every match holds one of these. Most text has none, and is spared the pattern. */
  cues: string[];
  /** The secret is the last group that matched, or the whole match. */
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

const NAMES =
  'passw(?:or)?d|passphrase|passwort|secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master|license)[_ -]?key|[_-](?:key|pass|pwd)';
const SECRET_NAME = new RegExp(`(?:${NAMES}|^pwd|^authorization|^cookie)$`, 'i');
const NOT_A_SECRET_NAME =
  /(?:page|next|cursor|sort|primary|foreign|cache|partition|session|public|object|issue|project)[_-]?(?:token|key)$/i;

/** References, placeholders, types and code, which name a secret without holding one. */
const STAND_IN =
  /^(?:[$<{%[(*]|\.{3}|…|~?\.{0,2}\/[\w.-]+\/|x{3,}$|your[_-]|(?:true|false|null|none|nil|undefined|required|optional|missing|expired|invalid|redacted|str|string|int|bool|boolean|number)\b[.,;)]*$|[a-z_][\w.]*[([]|(?:os|env|process|self|this|config|settings|args|req)\.)/i;

function isValue(value: string): boolean {
  return value.length >= 4 && !STAND_IN.test(value);
}

function looksRandom(value: string): boolean {
  return value.length >= 20 || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));
}

function isNamedSecret(name: string, value: string, prose: boolean): boolean {
  if (!isValue(value) || NOT_A_SECRET_NAME.test(name)) return false;
  const password = /(?:passw|passphrase)[a-z]*$/i.test(name);
  if (prose) return looksRandom(value) || (password && /[^\p{L}.,:)]/u.test(value));
  return password || looksRandom(value) || (/secret$/i.test(name) && value.length >= 8);
}

const PREFIXED: [kind: string, cues: string, pattern: string][] = [
  ['API key', 'sk-', 'sk-(?=[\\w-]{0,200}[A-Z\\d])[\\w-]{16,}'],
  ['Stripe key', 'k_live_ k_test_ whsec_', '(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\\d]{10,}'],
  ['GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', 'gh[pousr]_[A-Za-z\\d]{20,}|github_pat_\\w{20,}'],
  ['GitLab token', 'glpat-', 'glpat-[\\w-]{16,}'],
  ['Slack token', 'xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-', '(?:xox[abeprs]|xapp)-[A-Za-z\\d-]{10,}'],
  ['AWS access key', 'AKIA ASIA', '(?:AKIA|ASIA)[A-Z\\d]{16}\\b'],
  ['Google key', 'AIza ya29. GOCSPX-', 'AIza[\\w-]{30,}|ya29\\.[\\w.-]{20,}|GOCSPX-[\\w-]{20,}'],
  [
    'access token',
    'hf_ npm_ sk_ r8_ dop_v1_ shpat_ lin_api_ ntn_',
    '(?:hf|npm|gsk|r8|dop_v1|shpat|lin_api|ntn|sk)_[A-Za-z\\d]{24,}',
  ],
  [
    'access token',
    'xai- pplx- tvly- pypi- nvapi-',
    '(?:xai|pplx|tvly|pypi|nvapi)-(?=[\\w-]{0,200}[A-Z\\d])[\\w-]{24,}',
  ],
  ['SendGrid key', 'SG.', 'SG\\.[\\w-]{16,}\\.[\\w-]{16,}'],
  ['JSON web token', 'eyJ', 'eyJ[\\w-]{8,4096}\\.[\\w-]{8,}\\.[\\w-]*'],
];

export const RULES: Rule[] = [
  {
    kind: 'private key',
    cues: ['-----BEGIN '],
    pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/dg,
  },
  ...PREFIXED.map(([kind, cues, source]) => ({
    kind,
    cues: cues.split(' '),
    pattern: new RegExp(`(?:\\b|(?<=\\\\[nt]))(?:${source})`, 'dg'),
  })),
  { kind: 'Telegram bot token', cues: [':AA'], pattern: /(?<!\d)\d{8,11}:AA[\w-]{30,}/dg },
  {
    kind: 'webhook address',
    cues: ['hooks.slack', '/webhooks/'],
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg,
  },
  {
    kind: 'password in an address',
    cues: ['://'],
    pattern: /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@(?=[\w[])/dg,
    accepts: (value) => !STAND_IN.test(value),
  },
  {
    kind: 'authorization header',
    cues: ['Bearer ', 'authorization'],
    pattern: /\b(?:Bearer|authorization\\?["']?: ?\\?["']?(?:Basic|Token|Bot)) +([\w.~+/=-]{8,})/dgi,
    accepts: (value) => /[\dA-Z]/.test(value.slice(1)) && isValue(value),
  },
  { kind: 'cookie', cues: ['cookie:'], pattern: /\bcookie: ?([\w-]{1,100}=[^\n"']{8,})/dgi },
  {
    kind: 'password',
    cues: ['curl'],
    pattern: /\bcurl\b[^\n|;]{0,300}? (?:-u|--user)[ =]?["']?[^\s:"']{1,100}:([^\s"']+)/dg,
    accepts: isValue,
  },
  {
    kind: 'password',
    cues: ['mysql', 'mariadb', 'sshpass'],
    pattern: /\b(?:(?:mysql\w{0,8}|mariadb)\b[^\n|;]{0,300}? -p|sshpass -p ?)["']?([^\s"']+)/dg,
    accepts: isValue,
  },
];

/** `NAME=value`, `"name": "value"`, `--name value`, and "the password is value". */
export const ASSIGNMENT = new RegExp(
  `(${NAMES})(\\\\?["']?[ \\t]{0,3}[:=][ \\t]{0,3}| is:? | )(?:\\\\?"([^"\\n]{1,500}?)\\\\?"|'([^'\\n]{1,500})'|([^\\s"'\`&,;\\\\]+))`,
  'dgi',
);

function lastGroup(match: RegExpExecArray): [start: number, end: number] {
  return match.indices?.findLast((span) => span !== undefined) ?? [match.index, match.index];
}

function* assignedSecrets(text: string): Generator<Secret> {
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [start, end] = lastGroup(match);
    const [, tail = '', separator = ''] = match;
    const name = (/[\w-]*$/.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? '') + tail;
    const value = text.slice(start, end);
    const spaced = separator === ' ' && !name.startsWith('--');
    const prose =
      separator.startsWith(' is') ||
      (separator === ': ' && match[5] !== undefined && /^ \w/.test(text.slice(end, end + 2)));
    const found = spaced
      ? /^[\w+=-]{20,}$/.test(value) && /\d/.test(value)
      : isNamedSecret(name, value, prose);
    if (found) yield { kind: /pass/i.test(tail) ? 'password' : 'named secret', start, end };
    // A value may hold another name (`next_token=a?key=b`), but a long run is not searched again and again.
    if (value.length < 500) ASSIGNMENT.lastIndex = match.index + tail.length;
  }
}

function* shapedSecrets(text: string, { kind, cues, pattern, accepts }: Rule): Generator<Secret> {
  if (!pattern.ignoreCase && !cues.some((cue) => text.includes(cue))) return;
  for (const match of text.matchAll(pattern)) {
    const [start, end] = lastGroup(match);
    if (accepts?.(text.slice(start, end)) ?? true) yield { kind, start, end };
  }
}

export const ASSIGNMENT_CUES = ['pass', 'secret', 'token', 'credential', 'key', 'pwd'];

const SEARCHES = [
  ...RULES.map((rule) => ({ cues: rule.cues, find: (text: string) => shapedSecrets(text, rule) })),
  { cues: ASSIGNMENT_CUES, find: assignedSecrets },
];
/** Each cue, with the places in `SEARCHES` of those that it calls for. */
const searchesFor = new Map<string, number[]>();
for (const [at, { cues }] of SEARCHES.entries())
  for (const cue of cues) searchesFor.set(cue, [...(searchesFor.get(cue) ?? []), at]);
const cuesIn = cueFinder([...searchesFor.keys()]);

/** Where a text holds keys, tokens and passwords, in order and without overlaps. */
export function findSecrets(text: string): Secret[] {
  const sightings = cuesIn(text);
  if (sightings.length === 0) return [];
  const called = new Set(sightings.flatMap(({ cue }) => searchesFor.get(cue) ?? []));
  const found = [...called].sort((a, b) => a - b).flatMap((at) => [...(SEARCHES[at]?.find(text) ?? [])]);
  const secrets: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = secrets.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else secrets.push(secret);
  }
  return secrets;
}

export function maskSecrets(text: string): string {
  if (text.length < 10) return text;
  let masked = '';
  let from = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(from, start) + MASK;
    from = end;
  }
  return from === 0 ? text : masked + text.slice(from);
}

/** For structured data, where only the field's name gives a secret away. */
export function isSecretField(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && isNamedSecret(name, value, false);
}
