import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { homeSkillPath, isHomeSkill, SKILLS_FOLDER } from '../../hermes/layout.ts';
import { isWithin } from '../../sandbox/host.ts';
import type { Desk } from '../../store/desk.ts';
import { installedSkills } from '../../versions/installed.ts';
import { readSnapshot } from '../../versions/snapshots.ts';

/** The snapshots to play with in place of what is installed, by the skill's path; null leaves a skill out. */
export type Versions = Map<string, string | null>;

/** A home with skills and nothing else: no history, no memory, and no suite for the model to read. */
export class ScratchHome {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'reflex-desk-trial-')));
  readonly path = join(this.#root, 'home');
  /** Stays empty: a trial's files are in its sandbox's view of it. */
  readonly work = join(this.#root, 'work');
  readonly #desk: Desk;
  readonly #written: Versions = new Map();
  #installed: Versions | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    mkdirSync(join(this.path, SKILLS_FOLDER), { recursive: true });
    mkdirSync(this.work);
  }

  folderOf(skillPath: string): string {
    return join(
      this.path,
      isHomeSkill(skillPath) ? skillPath : homeSkillPath('external', posix.basename(skillPath)),
    );
  }

  /** Where a trial finds the home's skills, and those on trial that are installed outside it. */
  standIns(versions: Versions): [real: string, standIn: string][] {
    const outside = [...versions.keys()].filter((path) => !isHomeSkill(path));
    const real = (path: string): string => resolve(this.#desk.home.path, path);
    return [
      ...outside.map((path): [string, string] => [real(path), this.folderOf(path)]),
      [real(SKILLS_FOLDER), join(this.path, SKILLS_FOLDER)],
    ];
  }

  /** The other skills come too, since the model must choose among them. */
  async install(versions: Versions): Promise<void> {
    this.#installed ??= new Map(
      installedSkills(this.#desk).flatMap(({ path, snapshot, disabled, plugin, single_file }) =>
        disabled || plugin || single_file ? [] : [[path, snapshot]],
      ),
    );
    const wanted = new Map([...this.#installed, ...versions]);
    for (const path of [...new Set([...wanted.keys(), ...this.#written.keys()])].sort()) {
      const snapshot = wanted.get(path) ?? null;
      if (snapshot === (this.#written.get(path) ?? null)) continue;
      this.#write(path, snapshot);
      await setImmediate();
    }
  }

  remove(): void {
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 3 });
  }

  #write(skillPath: string, snapshot: string | null): void {
    const folder = this.folderOf(skillPath);
    rmSync(folder, { recursive: true, force: true });
    for (const nested of this.#written.keys())
      if (nested.startsWith(`${skillPath}/`)) this.#written.delete(nested);
    const tree = readSnapshot(this.#desk, snapshot);
    for (const [path, entry] of tree) {
      // Hermes reads these outside the sandbox, so a link becomes a copy, and one that leads out is dropped.
      const file = 'link' in entry ? tree.get(posix.join(posix.dirname(path), entry.link)) : entry;
      const target = join(folder, path);
      if (!file || 'link' in file || !isWithin(folder, target)) continue;
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, file.bytes, { mode: file.mode | 0o600 });
    }
    this.#written.set(skillPath, snapshot);
  }
}
