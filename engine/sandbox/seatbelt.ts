import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { cleanEnvironment, isWithin } from './host.ts';
import type { SandboxLayout } from './layout.ts';
import type { ProcessLaunch } from './process.ts';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const MACOS = [
  '/System',
  '/Library/Apple',
  '/Library/Developer',
  '/Library/Frameworks',
  '/Library/Python',
  '/Applications/Xcode.app',
  '/private/etc',
  '/private/var/db/timezone',
  '/private/var/db/dyld',
  '/private/var/select',
];

const subpaths = (paths: string[]): string =>
  paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');

const shimsOf = ({ temp }: SandboxLayout): string => `${temp}-bin`;

/** Everything is denied but what is listed, and the last rule that fits wins. */
export function seatbeltProfile(layout: SandboxLayout): string {
  const { views, readOnly, hidden, network, home, temp } = layout;
  const devices =
    '(literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd")';
  const online = [
    '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
    '(allow system-socket)',
    '(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))',
  ];
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-fork process-exec sysctl-read file-read-metadata file-map-executable)',
    '(allow signal process-info* (target same-sandbox))',
    // Python's multiprocessing needs semaphores; Apple's python3 and git ask dirhelper where their cache is.
    '(allow ipc-posix-sem)',
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))',
    `(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") ${subpaths([...MACOS, ...readOnly, shimsOf(layout)])})`,
    `(allow file-read* file-write* ${devices} ${subpaths([home, temp, ...views.map(({ store }) => store)])})`,
    ...(hidden.length > 0 ? [`(deny file-read-data ${subpaths(hidden)})`] : []),
    ...(network ? online : []),
  ].join('\n');
}

/** In one pass and the longest first, since a copy may itself lie under a path that is replaced. */
function replacePaths(text: string, pairs: [string, string][]): string {
  const replacements = new Map(pairs);
  const paths = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const any = paths.map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
  return text.replace(
    new RegExp(`(?<![\\w./~})-])(?:${any})(?![\\w.-])`, 'g'),
    (path) => replacements.get(path) ?? path,
  );
}

/** Seatbelt cannot mount, so a copy has a path of its own: it is put in on the way in, and taken out of the output. */
export function withCopyPaths({ views, readOnly, temp }: SandboxLayout, text: string): string {
  const copies = views.map(({ real, store }): [string, string] => [real, store]);
  const inTmp = readOnly.filter((path) => isWithin('/private/tmp', path) || isWithin('/tmp', path));
  const pairs: [string, string][] = [
    ['/tmp', temp],
    ['/private/tmp', temp],
    ...inTmp
      .filter((path) => !views.some(({ real }) => isWithin(real, path)))
      .map((path): [string, string] => [path, path]),
    ...copies,
  ];
  // `/tmp`, `/var` and `/etc` are links into `/private`, and people write the short form.
  const short = pairs.map(([from, to]): [string, string] => [from.replace(/^\/private(?=\/)/, ''), to]);
  return replacePaths(text, [...short, ...pairs]);
}

export function withRealPaths({ views, home, realHome, temp }: SandboxLayout, output: string): string {
  return replacePaths(output, [
    [home, realHome],
    [temp, '/tmp'],
    ...views.map(({ real, store }): [string, string] => [store, real]),
  ]);
}

/** What `~/…` should lead to, by its real path: the copies, and the programs and packages in the home folder. */
export function homeLinks({ views, readOnly, realHome }: SandboxLayout): Map<string, string> {
  const links = new Map<string, string>();
  for (const { real, store } of [...views, ...readOnly.map((path) => ({ real: path, store: path }))]) {
    const overlaps = [...links.keys()].some((other) => isWithin(other, real) || isWithin(real, other));
    if (real !== realHome && isWithin(realHome, real) && !overlaps) links.set(real, store);
  }
  return links;
}

/** Given no template, Apple's `mktemp` ignores TMPDIR and uses the account's own folder, which is out of reach. */
const MKTEMP = `#!/bin/sh
flags= prefix=tmp
while getopts :dqut: flag; do
  case $flag in [dqu]) flags="$flags -$flag" ;; t) prefix=$OPTARG ;; *) exec /usr/bin/mktemp "$@" ;; esac
done
[ "$OPTIND" -le $# ] && exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "$TMPDIR/$prefix.XXXXXXXXXX"
`;

/** Makes with links and a shim what bubblewrap makes with mounts. */
export function prepareSeatbelt(layout: SandboxLayout): void {
  for (const [real, target] of homeLinks(layout)) {
    const link = join(layout.home, relative(layout.realHome, real));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
  mkdirSync(shimsOf(layout));
  writeFileSync(join(shimsOf(layout), 'mktemp'), MKTEMP, { mode: 0o755 });
}

export function seatbeltLaunch(
  layout: SandboxLayout,
  argv: string[],
  cwd: string,
  input?: string,
): ProcessLaunch {
  const { views, path, realHome, temp } = layout;
  const toCopy = (text: string): string => withCopyPaths(layout, text);
  const home = views.some(({ real }) => isWithin(real, realHome)) ? toCopy(realHome) : layout.home;
  return {
    argv: [SANDBOX_EXEC, '-p', seatbeltProfile(layout), ...argv.map(toCopy)],
    // The cache of Apple's tools stays in the sandbox: whoever writes the real one chooses what `git` runs.
    env: { ...cleanEnvironment([shimsOf(layout), ...path], home, temp), xcrun_db: join(temp, 'xcrun_db') },
    cwd: cwd === temp ? temp : toCopy(cwd),
    input,
  };
}
