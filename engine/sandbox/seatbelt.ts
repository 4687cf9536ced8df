import { cleanEnvironment } from './host.ts';
import type { Layout } from './layout.ts';
import type { Launch } from './process.ts';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const MACOS = [
  '/System',
  '/Library/Apple',
  '/Library/Developer',
  '/Library/Frameworks',
  '/Applications/Xcode.app',
  '/private/etc',
  '/private/var/db/timezone',
  '/private/var/db/dyld',
  '/private/var/select',
];

const subpaths = (paths: string[]): string =>
  paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');

/** Everything is denied but what is listed, and the last rule that fits wins. */
export function seatbeltProfile({ views, readOnly, hidden, network, home, temp }: Layout): string {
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
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    `(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") ${subpaths([...MACOS, ...readOnly])})`,
    `(allow file-read* file-write* ${devices} ${subpaths([home, temp, ...views.map(({ store }) => store)])})`,
    ...(hidden.length > 0 ? [`(deny file-read-data ${subpaths(hidden)})`] : []),
    ...(network ? online : []),
  ].join('\n');
}

function replacePaths(text: string, pairs: [string, string][]): string {
  return pairs.reduce((result, [from, to]) => {
    const whole = new RegExp(`(?<![\\w./-])${from.replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`, 'g');
    return result.replace(whole, () => to);
  }, text);
}

/** Seatbelt cannot mount, so a copy has a path of its own: it is put in on the way in, and taken out of the output. */
export function seatbeltLaunch(layout: Layout, argv: string[], cwd: string, input?: string): Launch {
  const toCopy = (text: string): string =>
    replacePaths(
      text,
      layout.views.map(({ real, store }) => [real, store]),
    );
  return {
    argv: [SANDBOX_EXEC, '-p', seatbeltProfile(layout), ...argv.map(toCopy)],
    env: cleanEnvironment(layout.home, layout.temp),
    cwd: toCopy(cwd),
    input,
  };
}

export function withRealPaths({ views }: Layout, output: string): string {
  return replacePaths(
    output,
    views.map(({ real, store }) => [store, real]),
  );
}
