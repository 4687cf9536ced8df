import { resolve } from 'node:path';
import { isShellCall } from '../../../shared/hermes/tools.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { readConfig } from '../../hermes/config.ts';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import type { Binding } from '../../reflexes/registry/approvals.ts';
import { boundContents, unboundBy } from '../../reflexes/registry/binding.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import type { Desk } from '../../store/desk.ts';
import { sha256, snapshotText } from '../../versions/snapshots.ts';
import { homeSkillOf } from './home-skill.ts';

interface Proposed {
  skill: string | null;
  changes: { kind: string; next: string | null }[];
}

/** The text that approving this proposal would put in shadow. A reflex that is only being deleted has none. */
export function reflexText(desk: Desk, { changes: [change, other] }: Proposed): string | null {
  return change?.kind === 'reflex' && !other ? snapshotText(desk, change.next) : null;
}

function inItsSkill(desk: Desk, proposed: Proposed): [file: ReflexFile, skillDir: string] | null {
  const yaml = reflexText(desk, proposed);
  const parsed = yaml === null ? null : parseReflex(yaml);
  if (!parsed?.ok) return null;
  const home = attempt(() => homeSkillOf(desk, proposed.skill, parsed.file.name));
  return home.ok ? [parsed.file, resolve(desk.home.path, home.path)] : null;
}

/** What approving it this instant would bind besides its file. Null if it holds no reflex that could be approved. */
export function boundBy(desk: Desk, proposed: Proposed): Binding | null {
  const reflex = inItsSkill(desk, proposed);
  const contents = reflex && boundContents(desk, ...reflex);
  return (
    contents &&
    Object.fromEntries([...contents.keys()].sort().map((name) => [name, sha256(contents.get(name) ?? '')]))
  );
}

export function leftUnbound(desk: Desk, proposed: Proposed): string[] {
  const reflex = inItsSkill(desk, proposed);
  if (!reflex) return [];
  const { terminalBackend } = readConfig(desk.home.path);
  const isRemote = terminalBackend !== 'local' && reflex[0].steps.some(isShellCall);
  const remote = `Not covered by the approval. The steps run on the ${terminalBackend} backend, whose scripts cannot be read from here.`;
  return [...(isRemote ? [remote] : []), ...unboundBy(...reflex)];
}
