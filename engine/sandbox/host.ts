import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';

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
  '.pyenv .rbenv .asdf .nvm/versions .volta .rustup .local/lib Library/Python .local/share/mise .local/share/uv/python .local/share/uv/tools .local/share/pipx',
);

const CREDENTIALS = names(
  `.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .pgpass .git-credentials .password-store .hermes/.env
   .hermes/auth.json .config/gh .config/gcloud .local/share/keyrings .mozilla .config/google-chrome Library/Keychains`,
);

/** A login shell, which Hermes uses, has these; an app started from the dock or at login does not. */
const USUAL_PATH = names(
  '.local/bin bin .cargo/bin go/bin .bun/bin .deno/bin .volta/bin .pyenv/shims .asdf/shims .local/share/mise/shims /opt/homebrew/bin /usr/local/bin',
);

const SHELL_WAIT_MS = 10_000;

/** The PATH of a login shell; empty if it does not tell. Start-up files print things of their own, hence the mark. */
export function loginPath(shell: string, env = process.env): Promise<string[]> {
  const ask = 'printf "\\n:PATH:"; /usr/bin/printenv PATH';
  return new Promise((done) => {
    const options = { env, timeout: SHELL_WAIT_MS, killSignal: 'SIGKILL' as const };
    execFile(shell, ['-ilc', ask], options, (_error, stdout) =>
      done(/^:PATH:(.+)$/m.exec(stdout)?.[1]?.split(delimiter) ?? []),
    ).stdin?.end();
  });
}

let fromLogin: Promise<string[]> | undefined;

/** From the Dock an app has only Apple's folders, whose `python3` is not the one that Hermes's login shell finds. */
export async function searchPath(): Promise<string[]> {
  const login =
    process.platform === 'darwin' ? await (fromLogin ??= loginPath(process.env.SHELL || '/bin/zsh')) : [];
  const usual = USUAL_PATH.map((name) => resolve(homedir(), name)).filter((path) => existsSync(path));
  return [...new Set([...login, ...(process.env.PATH ?? '').split(delimiter), ...usual])].filter(
    (folder) => isAbsolute(folder) && !isWithin(folder, homedir()),
  );
}

/** The operator's own tools are often links to a file elsewhere in their home folder. */
function linkedTools(folder: string): string[] {
  if (!isWithin(homedir(), folder)) return [];
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => resolve(folder, readlinkSync(join(folder, name))))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  } catch {
    return [];
  }
}

/** What a program needs in order to start: the system, and whatever the PATH leads to. */
export function programFolders(path: string[]): string[] {
  const beside = (folder: string): string[] =>
    basename(folder) === 'bin'
      ? ['lib', 'lib64', 'libexec', 'pyvenv.cfg'].map((name) => join(dirname(folder), name))
      : [];
  const all = [
    ...SYSTEM,
    ...TOOLCHAINS.map((name) => join(homedir(), name)),
    ...path.flatMap((folder) => [folder, ...beside(folder), ...linkedTools(folder)]),
  ];
  const present = [...new Set(all)].filter((each) => existsSync(each));
  return present.filter((each) => !present.some((other) => other !== each && isWithin(other, each)));
}

/** Kept out of sight even when the work folder is the home folder. */
export function credentialPaths(): string[] {
  return CREDENTIALS.map((name) => join(homedir(), name));
}

/** Built from nothing, so no secret in the desk's own environment gets in. */
export function cleanEnvironment(path: string[], home: string, temp: string): Record<string, string> {
  const { LANG = 'C.UTF-8', TZ, USER } = process.env;
  const PATH = [...path, '/usr/bin', '/bin'].join(delimiter);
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
