import { isValue, lastGroup, looksLikePassword, looksRandom, QUOTED, type SecretSearch } from './values.ts';

/** One word of a shell command. */
const WORD = String.raw`(?:${QUOTED}|((?!-)(?:[^\s"'\x60;|&\\]|&(?![&\s]|$)|\\[^nt"\s])+))`;
/** The rest of one command, up to a space before an option. */
const ARGS = String.raw`(?:[^\n|;&]|&(?![&\s])|(?<=\\)\n){0,300}?[ \t]`;
const PLAIN = String.raw`[^\s|;&-][^\s|;&]{0,100}`;

type Accepts = (value: string, match: RegExpExecArray) => boolean;

function rule(cues: string, source: string, accepts: Accepts = isValue, flags = ''): SecretSearch {
  const pattern = new RegExp(source, `dg${flags}`);
  return {
    cues: cues.split('|'),
    *find(text) {
      for (const match of text.matchAll(pattern)) {
        const span = lastGroup(match);
        if (accepts(text.slice(span.start, span.end), match)) yield span;
      }
    },
  };
}

/** The word that follows `lead` in a command of one of these programs, or of one whose name begins so. */
const after = (programs: string, lead: string, accepts?: Accepts): SecretSearch =>
  rule(
    programs,
    String.raw`(?:\b|(?<=\\n))(?:${programs})[\w.-]{0,20}(?=[ \t])${ARGS}${lead}${WORD}`,
    accepts,
  );

const isNoPort = (value: string): boolean => isValue(value) && !/^\d{1,5}(?:[.:]\d+)*(?:\/\w+)?$/.test(value);
const always = (): boolean => true;

const COMMANDS: SecretSearch[] = [
  after('redis-cli|redis-benchmark|valkey-cli|keydb-cli', '(?:-a|AUTH|auth) +'),
  after('mysql|mariadb', '-p'),
  after('mongo|cqlsh|cypher-shell|twine|rdesktop|ncftp|rabbitmqadmin|nxc|evil-winrm', '-p ?', isNoPort),
  after('sqlcmd|osql|isql|bcp|mosquitto_|ipmitool|unzip|zip', '-P ?'),
  after('ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldappasswd', '-w ?'),
  after('7za|7zz|7zr|unrar|rar', '-h?p'),
  rule('7z a|7z x|7z e|7z t|7z l|7z u', String.raw`\b7z(?= )${ARGS}-p${WORD}`),
  rule('sshpass', String.raw`\bsshpass +(?:-v +)?-p ?${WORD}`),
  after('ssh-keygen', '-N ?'),
  after('ssh-keygen', '-P ?'),
  after('snmpwalk|snmpget|snmpset|snmpbulk', '-[cA] ?', (value) => isValue(value) && value !== 'public'),
  after('snmpwalk|snmpget|snmpset|snmpbulk', '-X ?'),
  after('openssl', '(?:-k|-K|-hmac|passwd(?: +-\\w+)*) +'),
  rule('pass:', String.raw` -pass\w* +["']?pass:${WORD}`),
  after('useradd|usermod', '-p +'),
  after('security', 'add-\\w+-password(?= )(?:[^\\n|;&]{0,200}?) -w +'),
  after('security', '(?:unlock|create)-keychain +-p +'),
  after('networksetup', `-setairportnetwork +\\w+ +(?:"[^"\\n]*"|'[^'\\n]*'|${PLAIN}) +`),
  after('swaks', '-ap +'),
  after('pihole', '(?:-a +-p|setpassword) +'),
  after('doctl', '-t +'),
  rule('bw unlock|bw login', String.raw`\bbw (?:unlock|login +${PLAIN}) +${WORD}`, looksLikePassword),
  after('nmcli', '(?:password|[\\w-]+\\.psk) +'),
  after('mysqladmin', 'password +'),
  after('rabbitmqctl', `(?:add_user|change_password|authenticate_user) +${PLAIN} +`),
  after('wpa_passphrase', `(?:"[^"\\n]*"|'[^'\\n]*'|${PLAIN}) +`),
  after('htpasswd|mosquitto_passwd', `-\\w*b\\w*(?: +-\\w+)*(?: +${PLAIN}){1,2} +`),
  after('xfreerdp|wlfreerdp', '/p:'),
  rule('net use', String.raw`\bnet use +(?:\w: +)?\\\\\S+ +(?!/)${WORD}`),
  rule('--from-literal', String.raw`--from-literal(?<=secret [^\n]{0,400})[ =][\w.-]+=${WORD}`),
  rule('AUTH ', String.raw`^(?:\S*> )?AUTH +(?:\w+ +)?(\S+)$`, looksLikePassword, 'm'),
  after('ConvertTo-SecureString', '(?:-String +)?'),
  rule('net use', String.raw`\bnet user +${PLAIN} +(?!/)${WORD}`),
  rule('secret set', String.raw`\bsecret set(?= )${ARGS}(?:-b|--body)[ =]${WORD}`),
  rule('vault login', String.raw`\bvault login +(?!\w+=)${WORD}`),
  rule('alias set', String.raw`\bmc alias set(?: +${PLAIN}){3} +${WORD}`),
  // `-p` is also a port, a project, a priority and "parents".
  after(
    'login',
    '-p[ =]?',
    (value, [all]) => isNoPort(value) && !/\b(?:mkdir|cp|ssh|scp|install) /.test(all),
  ),
  rule(' -p ', String.raw` (?:-[uU]|--user(?:name)?)[ =]${PLAIN} +-[pP] +${WORD}`, looksLikePassword),
  // A user and a password in one word.
  rule(
    'curl| -a |--auth',
    String.raw`\b(?:curl(?= )${ARGS}(?:-[a-zA-Z]{0,5}u|-U|--user|--proxy-user)|(?:https?|xh)(?= )${ARGS}(?:-a|--auth))[ =]?(?:\\?"[^\s:"]{0,100}:([^"\n]+?)\\?"|'[^\s:']{0,100}:([^'\n]+)'|[^\s:"']{0,100}:${WORD})`,
  ),
  rule('curl', String.raw`\bcurl(?= )${ARGS}(?:-u|--user) ?["']?([\w-]{16,}):(?=["'\s])`),
  after('smbclient|rpcclient|smbget', `(?:-U|--user)[ =]?["']?[^\\s%]{1,100}%`),
  after('transmission-remote|etcdctl', `(?:-n|--auth|--user)[ =]["']?[^\\s:]{1,100}:`),
  after('lftp', `-u +["']?[^\\s,]{1,100},`),
  rule('sqlplus|expdp|impdp', String.raw`\b(?:sqlplus|expdp|impdp)(?: +-\w+)* +\w+/([^\s@]+)`),
  rule('jdbc:oracle', String.raw`jdbc:oracle:\w+:\w+/([^\s@]+)@`),
  // On standard input.
  rule(
    'sudo|stdin|passwd|with-token|kinit|cryptsetup|passphrase-fd',
    String.raw`\b(?:echo|printf)(?: +-[ne]+| +["']%s(?:\\n)?["'])? +${WORD} *\|(?=[^\n|;]{0,200}?(?:sudo(?: +-\w+)* +-\w*S|(?:password|passwd |token)-{1,2}stdin|\b(?:ch|smb|vnc)?passwd(?<!/passwd)|--with-token|kinit|cryptsetup|--passphrase-fd))`,
  ),
  rule('<<<', String.raw`(?:sudo +-\w*S|password-stdin|chpasswd|--with-token)[^\n|;]{0,200}?<<< ?${WORD}`),
  rule(
    'identified ',
    String.raw`\bidentified +(?:with +\w+ +)?by +${WORD}`,
    (value, [all]) => isValue(value) && (/["']$/.test(all) || all.startsWith('IDENT')),
    'i',
  ),
  rule(
    'requirepass|masterauth|bindpw|rootpw',
    String.raw`\b(?:requirepass|masterauth|bindpw|rootpw) +${WORD}`,
  ),
  // A Dockerfile, fish, Windows and a router's configuration put no sign between a name and its value.
  rule(
    'passw',
    String.raw`(?:\b(?:ENV|setx|setenv|set +-\w+) +\w*PASSWORD|^[ \t]*(?:username \S+ |enable )password(?: \d)?) +${WORD}`,
    isValue,
    'm',
  ),
  rule('enable secret', String.raw`^[ \t]*enable secret(?: \d)? +${WORD}`, isValue, 'm'),
  // In code: a setter, a form's field, and the calls that take a user and a password in a row.
  rule(
    'passw',
    String.raw`(?:\b(?:set|with)_?password\(|\.(?:fill|type)\((?:"[^"\n]{0,60}password[^"\n]{0,20}"|'[^'\n]{0,60}password[^'\n]{0,20}'), ?)(?:${QUOTED})`,
    isValue,
    'i',
  ),
  rule(
    'Credential(|Credentials(|mysqli|getConnection(|new PDO(',
    String.raw`(?:Credentials?\(|(?:mysqli(?:_connect)?|getConnection|new PDO)\([^,\n]{1,200}, ?)[^,\n()]{1,100}, ?(?:${QUOTED})`,
  ),
  rule(
    'auth=(|auth = (|auth(|.login(',
    String.raw`(?:\bauth ?= ?|Auth|\.login)\((?:["'][^"'\n]{1,100}["']|\w+), ?(?:${QUOTED})`,
  ),
];

/** With a scheme that has no passwords, `host:8080/a@b` is a port and a path. */
const isPortAndPath = (value: string): boolean => /^\d{2,5}(?:[/?#]|$)/.test(value) && /[/?#]/.test(value);

const ADDRESSES: SecretSearch[] = [
  rule(
    '://',
    String.raw`:\/\/(?<=(\w{0,20}):\/\/)[^\s:/"'[]{0,100}:([^\s"/]{1,200}|(?:(?!:\/\/)[^\s"@]){1,200})@(?=[\w[/$])`,
    (value, [, scheme = '']) =>
      isValue(value.padEnd(3, 'a')) &&
      !(isPortAndPath(value) && (/^(?:http|ws|docker|oci|git)/.test(scheme) || value.includes('?'))),
  ),
  rule('://', String.raw`:\/\/([\w-]{20,})(?::[\w-]{0,20})?@(?=\w)`, (value) => /\d/.test(value)),
  rule('@tcp(', String.raw`\b\w{1,60}:(\S{1,200})@tcp\(`),
  rule(':5432:', String.raw`^[\w.*-]+:5432:[\w*-]+:[\w.*-]+:(\S+)$`, isValue, 'm'),
  rule(
    'hooks.slack|/webhook|hooks.zapier|hc-ping.com|/with/key/',
    String.raw`(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|office\.com/webhookb2|hooks\.zapier\.com/hooks/catch|hc-ping\.com|/with/key)/([\w/@+-]{14,})`,
  ),
  rule(
    'sig=|signature=|appid=|code=|jwt=',
    String.raw`[?&;](?:sig|(?:x-\w+-)?signature|appid|code|jwt)=([\w%+/=.~-]{20,})`,
    (value) => /\d/.test(value),
    'i',
  ),
];

/** "login: bob / hunter2", "sign in as bob with hunter2" */
const WITH_A_USER = rule(
  'login|log in|logon|sign in|cred',
  String.raw`\b(?:(?:log ?in|sign in|logon|creds|credentials)(?::| is| are| with| as)? \S{1,80} / |(?:log ?in|sign in) (?:to \S+ )?as \S{1,80} (?:with|using) )(\S+?)[.,]?(?=\s|$)`,
  looksLikePassword,
  'i',
);

const HEADERS: SecretSearch[] = [
  rule(
    'Bearer |authorization',
    String.raw`\b(?:Bearer +|authorization\\?["']?\]? ?[:=,] ?\\?["']?(?:[a-z-]{3,20} +)?)([\w.~+/=|:%-]{8,})`,
    (value) =>
      /\d|.[A-Z].*[A-Z]|[a-z]{20}/.test(value) &&
      /[a-z]/i.test(value) &&
      !value.startsWith('AWS4-') &&
      isValue(value),
    'i',
  ),
  rule(
    'cookie',
    String.raw`cookies?\\?["']?(?: ?[:=] ?| )\\?["']?([\w.-]{1,100}=(?:[^\n"'\\;\s]|; ?(?=[\w.-]+=))+)`,
    (value) =>
      value.split(/; ?/).some((pair) => pair.length >= 8 && isValue(pair.slice(pair.indexOf('=') + 1))),
    'i',
  ),
  after('curl', '-b ?', (value) => value.includes('=') && isValue(value.slice(value.indexOf('=') + 1))),
  rule(
    'sessid=|sessionid=|_session=|.sid=',
    String.raw`(?:sessid|sessionid|_session|\.sid)=([\w%.:+/-]{8,})`,
    looksRandom,
    'i',
  ),
];

const FILES: SecretSearch[] = [
  rule(
    '-----BEGIN',
    String.raw`-----BEGIN[ A-Z\d]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z\d ]{0,40}-----|$)`,
    always,
  ),
  // The same in base64, as a kubeconfig has it.
  rule('key-data', String.raw`key-data["']?: *["']?([\w+/]{40,}=*)`),
  rule('Private-Lines', String.raw`Private-Lines: \d+\r?\n((?:[\w+/=]{20,}\r?\n?)+)`),
  rule('machine |default login', String.raw`\b(?:machine\s+\S+|default)\s+login\s+\S+\s+password\s+(\S+)`),
  // Hashes of passwords, from which a weak one can be worked out.
  rule(
    '$2a$|$2b$|$2y$|$apr1$|$argon2|$6$|$5$|$y$',
    String.raw`\$(?:2[aby]|apr1|argon2\w*|[56y])\$[\w$./+=,]{22,}`,
    always,
  ),
];

const ENTRY = new RegExp(String.raw`^[ \t]+[\w.-]+: +["']?([^\s"'|>][^\n"']*)`, 'dgm');

/** Every value under `data` in a Kubernetes Secret. */
const MANIFEST: SecretSearch = {
  cues: ['kind: Secret'],
  *find(text) {
    for (const block of text.matchAll(/^( *)(?:data|stringData):[ \t]*\r?\n(?:\1[ \t]+\S.*\r?\n?)+/gm)) {
      const before = text
        .slice(Math.max(0, block.index - 2000), block.index)
        .split('\n---')
        .at(-1);
      const rest = text.slice(block.index, block.index + block[0].length + 2000).split('\n---')[0];
      if (!/kind: Secret\b/.test(`${before}${rest}`)) continue;
      for (const entry of block[0].matchAll(ENTRY)) {
        const { start, end } = lastGroup(entry);
        if (isValue(entry[1] ?? '')) yield { start: block.index + start, end: block.index + end };
      }
    }
  },
};

/** Secrets that their place gives away: in a command, an address, a header or a file's format. */
export const PLACE_SEARCHES: SecretSearch[] = [
  ...COMMANDS,
  ...ADDRESSES,
  ...HEADERS,
  ...FILES,
  MANIFEST,
  WITH_A_USER,
];
