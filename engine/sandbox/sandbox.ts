import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import { bubblewrapLaunch, findBubblewrap, overlayWorkFolder } from './bubblewrap.ts';
import { changesIn, type FileChange, touchedFolders, writtenIn } from './changes.ts';
import { copyInto } from './copy.ts';
import { credentialPaths, isWithin, programFolders, searchPath } from './host.ts';
import type { SandboxLayout, SandboxKind } from './layout.ts';
import { type Finished, type Limits, runLimited } from './process.ts';
import {
  homeLinks,
  prepareSeatbelt,
  SANDBOX_EXEC,
  seatbeltLaunch,
  withCopyPaths,
  withRealPaths,
} from './seatbelt.ts';

export interface SandboxOptions {
  /** Each is seen through a throw-away view: writes last until `close`, and never reach the folder. */
  folders: string[];
  readOnly?: string[];
  /** Kept out of sight even inside those, as the usual credential files are. */
  hidden?: string[];
  /** With it, whatever a program sends is real. */
  network?: boolean;
  /** By default the best that works here. */
  kind?: SandboxKind;
}

interface RunOptions extends Partial<Limits> {
  /** By default the first folder. */
  cwd?: string;
  input?: string;
  /** Input that is a program, so that the paths in it must lead where those in `argv` do. */
  code?: string;
}

export interface Sandbox {
  kind: SandboxKind;
  /** One at a time. */
  run(argv: string[], options?: RunOptions): Promise<Finished>;
  /** What the runs so far would have changed, up to `MAX_CHANGES` files. */
  changes(): Promise<FileChange[]>;
  close(): Promise<void>;
}

export const SANDBOX_LIMITS: Limits = { timeoutMs: 30_000, maxOutputBytes: 256 * 1024 };
export const MAX_CHANGES = 500;

/** No file may pass 512 MB, so a runaway step cannot fill the disk at one go. */
const LIMITED = ['/bin/sh', '-c', 'ulimit -f 1048576; exec "$@" 2>&1', 'sh'];

function kindsHere(): SandboxKind[] {
  if (process.platform === 'darwin' && existsSync(SANDBOX_EXEC)) return ['seatbelt'];
  if (process.platform === 'linux' && findBubblewrap()) return ['overlay', 'copy'];
  const advice =
    process.platform === 'linux'
      ? 'Install bubblewrap (the "bwrap" command).'
      : 'The desk has one on Linux and macOS.';
  throw new Refusal('no_sandbox', `There is no sandbox on this machine, so nothing was run. ${advice}`);
}

function layOut(
  kind: SandboxKind,
  options: SandboxOptions,
  scratch: string,
  programs: string[],
): SandboxLayout {
  const resolved = (paths: string[]): string[] => [
    ...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path))),
  ];
  const made = (name: string): string => {
    mkdirSync(join(scratch, kind, name), { recursive: true });
    return join(scratch, kind, name);
  };
  const folders = resolved(options.folders);
  if (folders.includes('/'))
    throw new Refusal('folder_too_large', 'A sandbox cannot stand in for the whole disk. Choose a folder.');
  const views = folders
    .filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)))
    .map((real, index) => ({ real, store: made(`view-${index}`) }));
  for (const view of views) mkdirSync(overlayWorkFolder(view));
  const hidden = resolved([...credentialPaths(), ...(options.hidden ?? []), scratch]).filter(
    (path) => !folders.some((folder) => isWithin(path, folder)) && (kind !== 'seatbelt' || path !== scratch),
  );
  const readOnly = [...programFolders(programs), ...resolved(options.readOnly ?? [])];
  return {
    kind,
    views,
    readOnly,
    hidden,
    network: options.network ?? false,
    path: programs,
    realHome: realpathSync(homedir()),
    home: made('home'),
    temp: made('temp'),
  };
}

function runner(layout: SandboxLayout, firstFolder: string): Sandbox['run'] {
  return async (argv, { cwd = firstFolder, input, code, ...limits } = {}) => {
    const seatbelt = layout.kind === 'seatbelt';
    const start = cwd ? realpathSync(cwd) : seatbelt ? layout.temp : '/tmp';
    const launch = (seatbelt ? seatbeltLaunch : bubblewrapLaunch)(
      layout,
      [...LIMITED, ...argv],
      start,
      (code && seatbelt ? withCopyPaths(layout, code) : code) ?? input,
    );
    const finished = await runLimited(launch, { ...SANDBOX_LIMITS, ...limits });
    return seatbelt ? { ...finished, output: withRealPaths(layout, finished.output) } : finished;
  };
}

/** An upper layer does not show what a recreated folder lost, so the overlay itself is asked what is still there. */
async function survivors(layout: SandboxLayout, run: Sandbox['run']): Promise<Set<string>> {
  if (layout.kind !== 'overlay' || layout.views.length === 0) return new Set();
  const list = 'while IFS= read -r -d "" d; do printf "%s\\0" "$d"/*; done';
  const input = layout.views
    .flatMap(touchedFolders)
    .map((path) => `${path}\0`)
    .join('');
  const { output } = await run(['bash', '-O', 'dotglob', '-c', list], {
    input,
    cwd: '',
    maxOutputBytes: 1 << 26,
  });
  return new Set(output.split('\0'));
}

async function changesOf(layout: SandboxLayout, run: Sandbox['run']): Promise<FileChange[]> {
  const kept = await survivors(layout, run);
  const mounted = [...layout.hidden, ...layout.readOnly];
  const changes: FileChange[] = [];
  const inHome = writtenIn({ real: layout.realHome, store: layout.home });
  const links = layout.kind === 'seatbelt' ? homeLinks(layout) : undefined;
  for (const found of [...layout.views.map((view) => changesIn(view, kept, layout.hidden)), inHome]) {
    for (const change of found) {
      if (changes.length === MAX_CHANGES) return changes;
      if (links?.has(change.path)) continue;
      if (!mounted.includes(change.path) || change.after) changes.push(change);
    }
  }
  return changes;
}

async function discard(scratch: string): Promise<void> {
  // An overlay leaves a folder that even its owner may not enter.
  await new Promise((done) => execFile('chmod', ['-R', 'u+rwX', scratch], done));
  await rm(scratch, { recursive: true, force: true });
}

/** A place where programs run with no effect on this machine. Refuses with `no_sandbox` where none can be had. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const kinds = options.kind ? [options.kind] : kindsHere();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'reflex-desk-sandbox-')));
  try {
    let cause = '';
    for (const kind of kinds) {
      const layout = layOut(kind, options, scratch, await searchPath());
      if (kind === 'seatbelt') prepareSeatbelt(layout);
      const run = runner(layout, options.folders[0] ?? '');
      const probe = await run(['true'], { cwd: '' });
      cause = probe.output.trim();
      if (probe.exitCode !== 0) continue;
      if (kind !== 'overlay') for (const view of layout.views) await copyInto(view, layout.hidden);
      return { kind, run, changes: () => changesOf(layout, run), close: () => discard(scratch) };
    }
    const advice =
      process.platform === 'linux' ? ' Unprivileged user namespaces must be allowed for bwrap.' : '';
    throw new Refusal('no_sandbox', `The sandbox would not start, so nothing was run: ${cause}.${advice}`);
  } catch (error) {
    await discard(scratch);
    throw error;
  }
}
