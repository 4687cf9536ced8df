import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';

export function isWithin(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return !/^\.\.($|[\\/])/.test(rest) && !isAbsolute(rest);
}

const names = (text: string): string[] => text.split(/\s+/);

/** Never the whole disk: even read-only, that would leave the host's sockets within reach. */
const SYSTEM = [
  ...names('/usr /bin /sbin /lib /lib32 /lib64 /nix/store /opt/homebrew /home/linuxbrew/.linuxbrew'),
  ...names(
    `alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group nsswitch.conf localtime timezone os-release
     hosts resolv.conf services protocols ssl/certs ssl/cert.pem ssl/openssl.cnf pki/tls/certs pki/ca-trust
     ca-certificates fonts mime.types`,
  ).map((name) => `/etc/${name}`),
];

/** Version managers put only shims or links on the PATH. */
const TOOLCHAINS = names(
  '.pyenv .rbenv .asdf .nvm/versions .volta .rustup .local/lib .local/share/mise .local/share/uv/python .local/share/uv/tools .local/share/pipx',
);

const CREDENTIALS = names(
  `.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .pgpass .git-credentials .password-store .hermes/.env
   .hermes/auth.json .config/gh .config/gcloud .local/share/keyrings .mozilla .config/google-chrome Library/Keychains`,
);

function searchPath(): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isWithin(folder, homedir()));
}

/** What a program needs in order to start: the system, and whatever the PATH leads to. */
export function programFolders(): string[] {
  const beside = (folder: string): string[] =>
    basename(folder) === 'bin'
      ? ['lib', 'lib64', 'libexec', 'pyvenv.cfg'].map((name) => join(dirname(folder), name))
      : [];
  const all = [
    ...SYSTEM,
    ...TOOLCHAINS.map((name) => join(homedir(), name)),
    ...searchPath().flatMap((folder) => [folder, ...beside(folder)]),
  ];
  const present = [...new Set(all)].filter((path) => existsSync(path));
  return present.filter((path) => !present.some((other) => other !== path && isWithin(other, path)));
}

/** Kept out of sight even when the work folder is the home folder. */
export function credentialPaths(): string[] {
  return CREDENTIALS.map((name) => join(homedir(), name));
}

/** Built from nothing, so no secret in the desk's own environment gets in. */
export function cleanEnvironment(home: string, temp: string): Record<string, string> {
  const { LANG = 'C.UTF-8', TZ, USER } = process.env;
  const PATH = [...searchPath(), '/usr/bin', '/bin'].join(delimiter);
  return {
    PATH,
    HOME: home,
    TMPDIR: temp,
    LANG,
    TERM: 'dumb',
    PYTHONDONTWRITEBYTECODE: '1',
    ...(TZ && { TZ }),
    ...(USER && { USER }),
  };
}
