import { posix, resolve } from 'node:path';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import { type Reason, Refusal } from '../../../shared/reason.ts';
import type { ReflexFile, ReflexState } from '../../../shared/reflex/file.ts';
import type { Version } from '../../../shared/version.ts';
import { OWNER } from '../../episodes/people.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { asksFirst } from '../../steps/effects.ts';
import { parseReflex, requireReflex } from '../../reflexes/program/file/parse.ts';
import { addApproval } from '../../reflexes/registry/approvals.ts';
import { boundContents, changedSinceApproval, saveBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, type Reflex, reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import { differsOnlyInName } from '../../reflexes/registry/rename.ts';
import { saveState } from '../../reflexes/registry/state.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import type { Desk } from '../../store/desk.ts';
import type { FileSetChange } from '../../versions/plan.ts';
import { fileTree, saveSnapshot, sha256 } from '../../versions/snapshots.ts';
import { childrenOf } from '../../versions/subjects.ts';
import { snapshotOnDisk, type Write, writeHome } from '../../versions/write.ts';
import { type HomeSkill, homeSkillOf, smallSkill } from './home-skill.ts';
import { openReports } from './reapproval.ts';

export interface ReflexDraft {
  /** Null where the episodes loaded none. */
  skill: string | null;
  yaml: string;
  /** The approved reflex that this text gives another name. */
  renames?: Reflex;
}

function undecidedSteps(file: ReflexFile): Reason[] {
  if (!file.when.scope.cron_job) return [];
  return file.steps.filter(asksFirst).map(({ id }) => ({
    code: 'cron_cannot_ask',
    detail: `Step "${id}" would ask first, and cron cannot ask. Allow it with "confirm: false", or leave it to the model.`,
  }));
}

function nobodysReflex({ when: { scope } }: ReflexFile): Reason[] {
  if (scope.person === OWNER || /^[^:]+:./.test(scope.person)) return [];
  const detail = `"person: ${scope.person}" names nobody, so it would never fire. Write ${OWNER}, or platform:sender as Settings, People lists them.`;
  return [{ code: 'no_person', detail }];
}

function nameClash(desk: Desk, name: string, home: HomeSkill, renames?: Reflex): Reason[] {
  return reflexesCalled(desk, name)
    .filter(({ id, path }) => (renames ? id !== renames.id : !path.startsWith(`${home.path}/reflexes/`)))
    .map(({ skill }) => ({
      code: 'name_taken',
      detail: `The skill ${skill} already has a reflex called "${name}". Choose another name.`,
    }));
}

/** What stands in the way of approving this text; nothing, if it may go to shadow. */
export function checkReflexApproval(desk: Desk, { skill, yaml, renames }: ReflexDraft): Reason[] {
  const parsed = parseReflex(yaml);
  if (!parsed.ok)
    return parsed.errors.map(({ line, message }) => ({
      code: 'bad_reflex',
      detail: `Line ${line}: ${message}`,
    }));
  const home = attempt(() => homeSkillOf(desk, skill, parsed.file.name));
  return [
    ...(home.ok ? nameClash(desk, parsed.file.name, home, renames) : [home.reason]),
    ...nobodysReflex(parsed.file),
    ...undecidedSteps(parsed.file),
  ];
}

function changesFor(desk: Desk, home: HomeSkill, file: ReflexFile, yaml: string): FileSetChange[] {
  const named = home.subject
    ? childrenOf(desk, home.subject.id).filter(({ kind, name }) => kind === 'reflex' && name === file.name)
    : [];
  const known = named.find(({ present }) => present) ?? named[0];
  const path = known?.path ?? `${home.path}/reflexes/${file.name}.yaml`;
  const next = saveSnapshot(desk, fileTree(path.slice(path.lastIndexOf('/') + 1), yaml, 0o600));
  const reflex: FileSetChange = {
    kind: 'reflex',
    path,
    base: snapshotOnDisk(desk, { kind: 'reflex', path }),
    next,
  };
  if (home.subject) return [reflex];
  const skill = saveSnapshot(desk, fileTree(SKILL_FILE, smallSkill(home.name, file), 0o600));
  return [{ kind: 'skill', path: home.path, base: null, next: skill }, reflex];
}

function renaming(desk: Desk, { id, path }: Reflex, name: string, yaml: string): FileSetChange {
  const next = saveSnapshot(desk, fileTree(posix.basename(path), yaml));
  const moveTo = posix.parse(path).name === name ? undefined : `${posix.dirname(path)}/${name}.yaml`;
  return { subject: id, base: snapshotOnDisk(desk, { subject: id }), next, moveTo };
}

/** A new name alone changes nothing that runs, so the reflex keeps its state. Null where it starts in shadow. */
export function stateKept(desk: Desk, reflex: Reflex, file: ReflexFile): ReflexState | null {
  if (!differsOnlyInName(reflex.file, file)) return null;
  if (changedSinceApproval(desk, reflex).some((path) => path !== reflex.path)) return null;
  // An edit on disk has suspended it.
  const isOnlyEdited =
    reflex.state === 'suspended' && reflex.edited && openReports(desk, reflex).length === 0;
  return isOnlyEdited ? reflex.suspended_from : reflex.state;
}

const pickStanding = ({ state_reason, state_at, suspended_from }: Reflex) => ({
  state_reason,
  state_at,
  suspended_from,
});

/** Writes the file into its skill and records who approved which bytes. Fixed rule 3: it starts in shadow. */
export function approveReflex(
  desk: Desk,
  actor: Actor,
  {
    skill,
    yaml,
    renames,
    ...write
  }: ReflexDraft & Pick<Write, 'reason' | 'origin' | 'detail' | 'alsoCommit'>,
): Reflex {
  requireOperator(actor, 'approve a reflex');
  const [blocker] = checkReflexApproval(desk, { skill, yaml, renames });
  if (blocker) throw new Refusal(blocker.code, blocker.detail);
  const file = requireReflex(yaml, 'The reflex');
  const home = homeSkillOf(desk, skill, file.name);
  const kept = renames && stateKept(desk, renames, file);
  const versions = writeHome(desk, actor, {
    ...write,
    action: 'approve',
    changes: renames ? [renaming(desk, renames, file.name, yaml)] : changesFor(desk, home, file, yaml),
    detail: { ...write.detail, renamed_from: renames?.file.name, kept: kept ?? undefined },
    alsoCommit: (made) => {
      write.alsoCommit?.(made);
      const { subject_id: id, version } = made.at(-1) as Version;
      const binding = saveBinding(desk, boundContents(desk, file, resolve(desk.home.path, home.path)));
      const approval = addApproval(desk, actor, id, {
        version,
        hash: sha256(yaml),
        file,
        binding,
        been_live: !!kept && renames.been_live,
      });
      const state_at = desk.now().toISOString();
      saveState(desk, {
        id,
        approval,
        version,
        state: 'shadow',
        state_reason: 'Newly approved.',
        state_at,
        suspended_from: null,
        ...(kept && { state: kept, state_reason: `Renamed from ${renames.file.name}.` }),
        ...(kept && kept === renames.state && pickStanding(renames)),
      });
    },
  });
  return findReflex(desk, (versions.at(-1) as Version).subject_id);
}
