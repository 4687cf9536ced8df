import type { Effect } from '../../shared/reflex/steps.ts';

type Kind = Effect['kind'];

const among = (names: string): Set<string> => new Set(names.split(/\s+/));

/** They touch nothing outside the shell. */
const INERT = among(
  `echo printf true false : cd pwd date cal sleep seq expr basename dirname tr cut rev fold fmt column paste
   export set unset read exit wait test [ [[ sudo doas env xargs nice ionice timeout nohup time command builtin exec stdbuf setsid`,
);
const READERS = among(
  `cat bat man dir whereis head tail less more ls tree stat file wc grep egrep fgrep rg ag find fd du df free uptime ps top pgrep uname
   hostname whoami id who w which type sort uniq comm diff cmp nl tac od xxd strings jq yq awk gawk sed md5sum sha1sum
   sha256sum shasum readlink realpath lsof lsblk ss netstat journalctl dmesg printenv zcat zgrep nproc vmstat base64`,
);
const WRITERS = among(
  'cp mv mkdir touch tee ln chmod chown chgrp install tar zip unzip gzip gunzip patch mktemp split',
);
const DESTROYERS = among(
  'rm rmdir unlink shred truncate dd mkfs wipefs kill pkill killall reboot shutdown dropdb',
);
const FETCHERS = among('ping dig nslookup host whois traceroute');
const SENDERS = among('mail mailx sendmail mutt msmtp scp sftp');

/** Verbs that say what an unfamiliar program or tool does. They can only add to `unknown`, never clear it. */
const VERBS: [Kind, Set<string>][] = [
  [
    'destroys',
    among('delete del remove rm rmi destroy drop purge prune wipe erase uninstall terminate truncate'),
  ],
  [
    'sends',
    among('send pay charge refund transfer publish post push deploy upload notify submit tweet reply'),
  ],
];

export function kindsOfVerbs(words: string[]): Kind[] {
  const verbs = words.flatMap((word) => word.toLowerCase().split(/[^a-z]+/));
  return VERBS.filter(([, known]) => verbs.some((verb) => known.has(verb))).map(([kind]) => kind);
}

const has = (args: string[], pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));

function git(args: string[]): Kind[] {
  const verb = args.find((arg, at) => !arg.startsWith('-') && !/^-[Cc]$/.test(args[at - 1] ?? '')) ?? '';
  if (verb === 'push')
    return has(args, /^(-f|-d|--force.*|--delete)$/)
      ? ['network', 'sends', 'destroys']
      : ['network', 'sends'];
  if (/^(fetch|pull|clone)$/.test(verb)) return ['network', 'writes'];
  if (/^(clean|rm|restore)$/.test(verb) || has(args, /^(--hard|-D)$/)) return ['destroys'];
  const reads = /^(status|log|diff|show|blame|shortlog|describe|grep|rev-parse|rev-list|ls-files)$/.test(
    verb,
  );
  const lists =
    /^(branch|tag|remote)$/.test(verb) &&
    args.slice(args.indexOf(verb) + 1).every((arg) => /^(-[arvl]+|--list|--show-current)$/.test(arg));
  return (reads && !has(args, /^--output/)) || lists ? ['reads'] : ['writes'];
}

function http(name: string, args: string[]): Kind[] {
  // With `-G`, curl puts its data in the address of a GET.
  const isQuery = name === 'curl' && has(args, /^(-[fsSL]*G[fsSL]*|--get)$/);
  const sends =
    has(args, /^(-X|--(request|method)=)?(POST|PUT|PATCH)$/) ||
    (!isQuery && has(args, /^(-[a-zA-Z]*[dFT]|--(data|form|json|upload|post|body))/));
  const saves =
    name === 'wget'
      ? !has(args, /^(-\w*O-|-|--spider)$/)
      : has(args, /^(-[a-zA-Z]*[oO]$|--output|--remote-name)/) && !args.includes('/dev/null');
  const kinds: (Kind | false)[] = [
    'network',
    sends && 'sends',
    saves && 'writes',
    has(args, /^(-X|--(request|method)=)?DELETE$/) && 'destroys',
  ];
  return kinds.filter((kind) => kind !== false);
}

function reader(name: string, args: string[]): Kind[] {
  if (name === 'find' && has(args, /^-delete$/)) return ['destroys'];
  if (name === 'journalctl' && has(args, /^--vacuum/)) return ['destroys'];
  if (name === 'find' && has(args, /^-(fprint|fls)/)) return ['writes'];
  if (/^(sed|yq)$/.test(name) && has(args, /^(-[a-zA-Z]*i|--in-?place)/)) return ['writes'];
  if (/^(sort|tree)$/.test(name) && has(args, /^(-[a-z]*o|--output)/)) return ['writes'];
  if (/^(uniq|xxd)$/.test(name) && args.filter((arg) => !/^(-|\d+$)/.test(arg)).length > 1) return ['writes'];
  if (name === 'sed' && has(args, /(^|[;/\d$])[gpI]*([wW]\s|e(\s|$))/)) return ['unknown'];
  if (/^(fd|rg)$/.test(name) && has(args, /^(--exec|--pre\b|-[xX]$)/)) return ['unknown'];
  if (name.endsWith('awk') && has(args, /system\s*\(|print[^;}]*[>|]|\|\s*getline|^-[fi]/))
    return ['unknown'];
  return ['reads'];
}

const LISTS_ONLY =
  /^(ps|ls|list|list-\w+|get|describe|logs|status|is-\w+|inspect|images|stats|show|view|top|version|info)$/;

/** What a program does, judged by its name and arguments. */
export function kindsOfProgram(name: string, args: string[]): Kind[] {
  if (name === 'date' && has(args, /^(-s|--set)/)) return ['writes'];
  if (INERT.has(name)) return [];
  if (READERS.has(name)) return reader(name, args);
  if (WRITERS.has(name)) return ['writes'];
  if (DESTROYERS.has(name)) return ['destroys'];
  if (FETCHERS.has(name)) return ['network'];
  if (SENDERS.has(name)) return ['network', 'sends'];
  if (name === 'crontab' && args.join() === '-l') return ['reads'];
  if (name === 'git') return git(args);
  if (/^(curl|wget|http)$/.test(name)) return http(name, args);
  if (name === 'rsync')
    return [
      'writes',
      ...(has(args, /:/) ? (['network', 'sends'] as const) : []),
      ...(has(args, /^--(delete|remove)/) ? (['destroys'] as const) : []),
    ];
  const network: Kind[] = /^(ssh|nc|gh|aws|gcloud|az|kubectl|psql|mysql)$/.test(name) ? ['network'] : [];
  const verbs = args.filter((arg) => /^[a-z][a-z_-]*$/.test(arg)).slice(0, 2);
  const managed = /^(docker|podman|kubectl|systemctl|gh)$/.test(name);
  if (managed && LISTS_ONLY.test(verbs[name === 'gh' ? 1 : 0] ?? '')) return [...network, 'reads'];
  const drops: Kind[] = has(args, /\b(drop\s+(table|database)|delete\s+from|truncate\s+table)\b/i)
    ? ['destroys']
    : [];
  return ['unknown', ...network, ...drops, ...kindsOfVerbs([name, ...verbs])];
}
