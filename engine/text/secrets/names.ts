import { isValue, isSomethingElse, looksLikePassword, looksRandom, matchAt, UNSPACED } from './values.ts';
import { KEY_STEMS, PASSWORD_STEMS } from './words.ts';

/** How much a name says: after `password` any value is secret, and after a bare `key` only a long, random one. */
export type SecretKind = 'password' | 'phrase' | 'pin' | 'secret' | 'token' | 'maybe password' | 'maybe key';

export interface Name {
  kind: SecretKind;
  /** The whole identifier, with the dashes of an option. */
  whole: string;
  start: number;
  end: number;
}

const CODES = ['wifi', 'wi-fi', 'door', 'gate', 'alarm', 'access', 'unlock', 'recovery', 'backup'];

const anyOf = (stems: string[]): string => `(?:${stems.join('|')})`;
const ENDING = String.raw`(?:(?<![${UNSPACED}])[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hebrew}]{1,4})?`;

/** Each begins with one of `NAME_CUES`. */
const NAMES = new RegExp(
  [
    '(?<phrase>pass[ _-]?phrase|(?:seed|recovery)[ _-]phrase|mnemonic)',
    `(?<password>pass?w(?:or|ro)?d|passcode|(?:${CODES.join('|')}) code|${anyOf(PASSWORD_STEMS)}${ENDING})`,
    '(?<short>pass|pwd|pw|psk|mdp)',
    '(?<pin>pin(?:[ _-]?code)?)',
    '(?<secret>secret(?:[ _-]?key)?)',
    `(?<token>token|credentials?|creds|${anyOf(KEY_STEMS)}${ENDING})`,
    '(?<key>key|auth(?:orization)?|cookie|salt|pepper)',
  ]
    .map((name) => `${name}(?!(?<![${UNSPACED}])[a-z])`)
    .join('|'),
  'iuy',
);

export const NAME_CUES = [
  ...'pass pasw pwd psk mdp secret token cred key auth cookie salt pepper mnemonic seed recovery'.split(' '),
  ...['pw', 'pin'].flatMap((word) => [' ', '=', ':', '"', "'", '_'].map((next) => word + next)),
  ...CODES.map((word) => `${word} code`),
  ...PASSWORD_STEMS,
  ...KEY_STEMS,
];

const SUFFIX = /[_-]?\d{1,2}(?!\w)|(?:_[A-Z\d]+){1,3}(?!\w)|_(?:base|prod|dev|live|test|old|new)(?!\w)/y;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|ID|IDS|NAME|UR[LI]|TYPE|LEN\w*|SIZE|COUNT|LIMIT|MIN|MAX|TTL|EXPIR\w*|TIMEOUT|DAYS|AT|ENV|VAR|CMD|COMMAND|HEADER|FIELD|MODE|METHOD|POLICY|PROMPT|PREFIX|REGION|HOST|PORT|USER\w*|EMAIL|VERSION|ALG\w*|ARN|ENDPOINT|ENABLED|REQUIRED|STORE|PROVIDER|DOMAIN|RATE)(?:_|$)/;
const OF_A_SERVICE =
  /(?:api|access|secret|private|auth|account|signing|encryption|master|licen[cs]e|preshared|subscription|consumer|app|client|admin)[_ -]?$/i;
const NO_SECRET =
  /(?:(?:page|next|cursor|continuation|sync|sort|primary|foreign|cache|partition|public|pub|object|issue|project|idempotency|dedupe?|row|s3|host|[be]os|pad|max)[_-]?(?:token|key)|session[_-]?key|(?:no|ask)-pass(?:word)?|nopasswd)$/i;

function kindOf(found: Record<string, string | undefined>, word: string, before: string): SecretKind | null {
  const joined = /[a-z\d]$/i.test(before);
  const inCamelCase = joined && /[a-z\d]$/.test(before) && /^[A-Z]/.test(word);
  const qualified = inCamelCase || /[a-z\d][_.-]$/i.test(before);
  if (found.phrase) return 'phrase';
  if (found.password) return 'password';
  if (found.key && /(?:wi-?fi|wlan|wpa\d?)[ _-]$/i.test(before)) return 'password';
  if (found.secret) return 'secret';
  if (found.token) return 'token';
  if (found.key && /^key/i.test(word) && OF_A_SERVICE.test(before)) return 'token';
  if (joined && !inCamelCase)
    return /(?:^|[\s_-])(?:store|key|ssh|db|pg|user|root|admin)$/i.test(before) && found.short
      ? 'password'
      : null;
  if (found.pin) return 'pin';
  if (found.short)
    return (qualified &&
      !/(?:first|second|one|two|single|multi|tests?|all|did|must|high|low|render|proxy)[_.-]?$/i.test(
        before,
      )) ||
      /(?:^|\s)--?$/.test(before)
      ? 'password'
      : 'maybe password';
  return qualified && /^(?:key|auth)$/i.test(word) ? 'token' : 'maybe key';
}

/** The name of a secret whose last word begins here, if there is one. */
export function nameAt(text: string, at: number): Name | null {
  const match = matchAt(NAMES, text, at);
  if (!match?.groups) return null;
  const before = text.slice(Math.max(0, at - 40), at);
  const kind = kindOf(match.groups, match[0], before);
  if (!kind) return null;
  const suffix = matchAt(SUFFIX, text, at + match[0].length)?.[0] ?? '';
  let start = at;
  while (start > at - 40 && /[\w-]/.test(text.charAt(start - 1))) start--;
  const whole = text.slice(start, at) + match[0];
  if (ABOUT_A_SECRET.test(suffix) || NO_SECRET.test(whole) || before.endsWith('etc/')) return null;
  return { kind, whole: whole + suffix, start, end: at + match[0].length + suffix.length };
}

export const isLongAndRandom = (value: string): boolean =>
  /^[\w+/=.~%-]{16,}$/.test(value) &&
  /[A-Za-z\d]{12}/.test(value) &&
  /\d|(?:[a-z][A-Z].*){3}/.test(value) &&
  /[a-z]/i.test(value) &&
  !isSomethingElse(value);

const NAME_OR_TEMPLATE = /\s|\{\w|^[a-z]{1,12}(?:[_.-][a-z]{1,12})+$/;

/** Whether a value that is plainly given to this name is a secret. */
export function isSecretOf({ kind, whole }: Pick<Name, 'kind' | 'whole'>, value: string): boolean {
  if (!isValue(value)) return false;
  const isVariable = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(whole);
  switch (kind) {
    case 'password':
    case 'phrase':
      return !/^(?:yes|off)$/i.test(value);
    case 'pin':
      return /^\d{4,8}$/.test(value);
    case 'secret':
      return looksRandom(value) || value.length >= (isVariable ? 4 : 8);
    case 'token':
      if (
        NAME_OR_TEMPLATE.test(value) ||
        (isSomethingElse(value) && !/[a-z\d]{16}/i.test(value) && value.length < 32)
      )
        return false;
      return (
        looksRandom(value) ||
        /^\d{12,}$/.test(value) ||
        (value.length >= 8 && /api.?key$/i.test(whole) && !/^[A-Z_]+$/.test(value)) ||
        (isVariable && /^[a-z]{8,}$/i.test(value))
      );
    case 'maybe password':
      return looksLikePassword(value) || (/^p[ws]/i.test(whole) && !value.startsWith('/'));
    case 'maybe key':
      return isLongAndRandom(value);
  }
}
