import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { Memo } from '../../../shared/memo.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { FileDiff } from '../../../shared/version.ts';
import { readConfig } from '../../hermes/config.ts';
import { SCRIPTS_FOLDER } from '../../hermes/layout.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { isWithin } from '../../sandbox/host.ts';
import type { Desk } from '../../store/desk.ts';
import { exactText } from '../../text/decode.ts';
import { isSecretFile } from '../../text/secret-files.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { listFolder } from '../../versions/listing.ts';
import { blobText, saveBlob, sha256 } from '../../versions/snapshots.ts';
import { isFolder, localPath } from '../folder.ts';
import type { Binding } from './approvals.ts';
import { dependenciesOf } from './dependencies/dependencies.ts';
import type { Reflex } from './reflexes.ts';
import { scriptsCalled } from './scripts.ts';

const MAX_KEPT_BYTES = 1024 * 1024;
const MAX_HASHED_BYTES = 16 * 1024 * 1024;

/** A script's text, or a description that changes whenever the file does. Null where there is no file. */
function contentOf(path: string): Buffer | null {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return null;
    if (stats.size > MAX_HASHED_BYTES)
      return Buffer.from(`${stats.size} bytes, modified ${stats.mtime.toISOString()}\n`);
    const bytes = readFileSync(path);
    return isUtf8(bytes) && bytes.length <= MAX_KEPT_BYTES
      ? bytes
      : Buffer.from(`${bytes.length} bytes, SHA-256 ${sha256(bytes)}\n`);
  } catch {
    return null;
  }
}

function inside(folder: string, path: string): string | null {
  return isWithin(folder, path) ? relative(folder, path).replaceAll('\\', '/') : null;
}

// Every match checks its approval, and parsing the commands again would take longer than reading the scripts.
const namedIn = new WeakMap<ReflexFile, { skillDir: string; called: string[] }>();

/** A script may import its neighbours in ways that cannot be read, so calling one in the skill binds all of `scripts/`. */
function scriptsOf(
  file: ReflexFile,
  skillDir: string,
): { named: string[]; reached: string[]; unbound: string[] } {
  const known = namedIn.get(file);
  const called = known?.skillDir === skillDir ? known.called : scriptsCalled(file, skillDir);
  namedIn.set(file, { skillDir, called });
  const folder = join(skillDir, SCRIPTS_FOLDER);
  const beside =
    called.some((path) => inside(skillDir, path)) && isFolder(folder) ? listFolder(folder).files.keys() : [];
  const named = new Set([...called, ...[...beside].map((path) => join(folder, path))]);
  const { paths, unbound } = dependenciesOf(file, skillDir, called);
  return { named: [...named], reached: paths.filter((path) => !named.has(path)), unbound };
}

const maskedTexts = new Memo<string>(200);

/** Sourced files often hold keys. Those are not kept, and a hash stands for them. */
function withoutSecrets(path: string, content: Buffer | null): Buffer | null {
  if (!content) return null;
  const [hash, text] = [sha256(content), exactText(content)];
  const shown = isSecretFile(path) ? '' : maskedTexts.get(hash, () => maskSecrets(text));
  return shown === text ? content : Buffer.from(`${shown}\n(Secrets are not shown. SHA-256 ${hash})\n`);
}

interface BoundScript {
  /** In the skill it is relative, so that moving the skill changes nothing. */
  path: string;
  content: Buffer | null;
  /** No step names it: a script sources, calls or imports it. */
  indirect: boolean;
}

export function boundScripts(file: ReflexFile, skillDir: string): BoundScript[] {
  const { named, reached } = scriptsOf(file, skillDir);
  return [...named, ...reached].map((path, at) => ({
    path: inside(skillDir, path) ?? path,
    content: at < named.length ? contentOf(path) : withoutSecrets(path, contentOf(path)),
    indirect: at >= named.length,
  }));
}

/** What its steps run that an approval cannot bind, in sentences for the review. */
export function unboundBy(file: ReflexFile, skillDir: string): string[] {
  return scriptsOf(file, skillDir).unbound.map((what) => `Not covered by the approval. ${maskSecrets(what)}`);
}

/** Fixed rule 1: what an approval binds besides the file. */
export function boundContents(
  desk: Desk,
  file: ReflexFile,
  skillDir: string,
  { terminalBackend } = readConfig(desk.home.path),
): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  const skillText = { path: SKILL_FILE, content: contentOf(join(skillDir, SKILL_FILE)) };
  for (const { path, content } of [skillText, ...boundScripts(file, skillDir)])
    if (content) contents.set(path, content);
  const folder = file.when.scope.cwd && localPath(file.when.scope.cwd);
  if (folder) contents.set('(folder)', Buffer.from(`${isFolder(folder) ? realpathSync(folder) : folder}\n`));
  return contents.set('(terminal backend)', Buffer.from(`${terminalBackend}\n`));
}

/** Keeps the contents, so that a later change can be shown as a diff; of a file of secrets, only the hash. */
export function saveBinding(desk: Desk, contents: Map<string, Buffer>): Binding {
  return Object.fromEntries(
    [...contents].map(([name, content]) => [
      name,
      isSecretFile(name) ? sha256(content) : saveBlob(desk, content),
    ]),
  );
}

export function bindingHash(contents: Map<string, Buffer>): string {
  return sha256(JSON.stringify([...contents].map(([name, content]) => `${name} ${sha256(content)}`).sort()));
}

export interface BindingCheck {
  holds: boolean;
  /** The reflex's own file is no longer the approved one. Only a new approval or a rollback fixes that. */
  fileChanged: boolean;
  /** What differs from the approval. */
  changes: FileDiff[];
  /** Names what is there now; a re-approval quotes it. */
  hash: string;
}

interface Difference {
  path: string;
  /** The hash of what was approved. */
  before: string | undefined;
  after: Buffer | undefined;
}

function differences(desk: Desk, reflex: Reflex, contents: Map<string, Buffer>): Difference[] {
  const own = contentOf(resolve(desk.home.path, reflex.path));
  const now = new Map([...contents, ...(own ? [[reflex.path, own] as const] : [])]);
  const approved = new Map([...Object.entries(reflex.binding), [reflex.path, reflex.hash]]);
  return [...new Set([...approved.keys(), ...now.keys()])]
    .map((path) => ({ path, before: approved.get(path), after: now.get(path) }))
    .filter(({ before, after }) => !after || before !== sha256(after));
}

/** Names what differs from the approval on the disk this instant. */
export function changedSinceApproval(
  desk: Desk,
  reflex: Reflex,
  config = readConfig(desk.home.path),
): string[] {
  const contents = boundContents(desk, reflex.file, reflex.skill_dir, config);
  return differences(desk, reflex, contents).map(({ path }) => path);
}

/** Compares the approval with the disk as it is this instant. It writes nothing. */
export function checkBinding(desk: Desk, reflex: Reflex): BindingCheck {
  const contents = boundContents(desk, reflex.file, reflex.skill_dir);
  const changes = differences(desk, reflex, contents).map(({ path, before, after }) =>
    isSecretFile(path)
      ? {
          path,
          before: before ? 'Secrets, as approved\n' : null,
          after: after ? 'Other secrets\n' : null,
          note: 'not shown',
        }
      : {
          path,
          before: before ? blobText(desk, before) : null,
          after: after ? exactText(after) : null,
        },
  );
  const fileChanged = changes.some(({ path }) => path === reflex.path);
  return { holds: changes.length === 0, fileChanged, changes, hash: bindingHash(contents) };
}
