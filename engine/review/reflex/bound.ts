import { resolve } from 'node:path';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import type { Binding } from '../../reflexes/registry/approvals.ts';
import { boundContents } from '../../reflexes/registry/binding.ts';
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

/** What approving it this instant would bind besides its file. Null if it holds no reflex that could be approved. */
export function boundBy(desk: Desk, proposed: Proposed): Binding | null {
  const yaml = reflexText(desk, proposed);
  const parsed = yaml === null ? null : parseReflex(yaml);
  if (!parsed?.ok) return null;
  const home = attempt(() => homeSkillOf(desk, proposed.skill, parsed.file.name));
  if (!home.ok) return null;
  const contents = boundContents(desk, parsed.file, resolve(desk.home.path, home.path));
  return Object.fromEntries(
    [...contents.keys()].sort().map((name) => [name, sha256(contents.get(name) ?? '')]),
  );
}
