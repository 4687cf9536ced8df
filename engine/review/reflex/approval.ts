import { resolve } from 'node:path';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import { type Reason, Refusal } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Version } from '../../../shared/version.ts';
import { OWNER } from '../../episodes/people.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { asksFirst } from '../../steps/effects.ts';
import { parseReflex, requireReflex } from '../../reflexes/program/file/parse.ts';
import { addApproval } from '../../reflexes/registry/approvals.ts';
import { boundContents, saveBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, type Reflex, reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import { saveStanding } from '../../reflexes/registry/state.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import type { Desk } from '../../store/desk.ts';
import type { Change } from '../../versions/plan.ts';
import { fileTree, saveSnapshot, sha256 } from '../../versions/snapshots.ts';
import { childrenOf } from '../../versions/subjects.ts';
import { snapshotOnDisk, type Write, writeHome } from '../../versions/write.ts';
import { type HomeSkill, homeSkillOf, smallSkill } from './home-skill.ts';

export interface ReflexDraft {
  /** Null where the episodes loaded none. */
  skill: string | null;
  yaml: string;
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

function nameClash(desk: Desk, name: string, home: HomeSkill): Reason[] {
  return reflexesCalled(desk, name)
    .filter(({ path }) => !path.startsWith(`${home.path}/reflexes/`))
    .map(({ skill }) => ({
      code: 'name_taken',
      detail: `The skill ${skill} already has a reflex called "${name}". Choose another name.`,
    }));
}

/** What stands in the way of approving this text; nothing, if it may go to shadow. */
export function checkReflexApproval(desk: Desk, { skill, yaml }: ReflexDraft): Reason[] {
  const parsed = parseReflex(yaml);
  if (!parsed.ok)
    return parsed.errors.map(({ line, message }) => ({
      code: 'bad_reflex',
      detail: `Line ${line}: ${message}`,
    }));
  const home = attempt(() => homeSkillOf(desk, skill, parsed.file.name));
  return [
    ...(home.ok ? nameClash(desk, parsed.file.name, home) : [home.reason]),
    ...nobodysReflex(parsed.file),
    ...undecidedSteps(parsed.file),
  ];
}

function changesFor(desk: Desk, home: HomeSkill, file: ReflexFile, yaml: string): Change[] {
  const known =
    home.subject &&
    childrenOf(desk, home.subject.id).find(({ kind, name }) => kind === 'reflex' && name === file.name);
  const path = known?.path ?? `${home.path}/reflexes/${file.name}.yaml`;
  const next = saveSnapshot(desk, fileTree(path.slice(path.lastIndexOf('/') + 1), yaml, 0o600));
  const reflex: Change = { kind: 'reflex', path, base: snapshotOnDisk(desk, { kind: 'reflex', path }), next };
  if (home.subject) return [reflex];
  const skill = saveSnapshot(desk, fileTree(SKILL_FILE, smallSkill(home.name, file), 0o600));
  return [{ kind: 'skill', path: home.path, base: null, next: skill }, reflex];
}

/** Writes the file into its skill and records who approved which bytes. Fixed rule 3: it starts in shadow. */
export function approveReflex(
  desk: Desk,
  actor: Actor,
  { skill, yaml, ...write }: ReflexDraft & Pick<Write, 'reason' | 'origin' | 'detail' | 'alsoCommit'>,
): Reflex {
  requireOperator(actor, 'approve a reflex');
  const [blocker] = checkReflexApproval(desk, { skill, yaml });
  if (blocker) throw new Refusal(blocker.code, blocker.detail);
  const file = requireReflex(yaml, 'The reflex');
  const home = homeSkillOf(desk, skill, file.name);
  const versions = writeHome(desk, actor, {
    ...write,
    action: 'approve',
    changes: changesFor(desk, home, file, yaml),
    alsoCommit: (made) => {
      const { subject_id: id, version } = made.at(-1) as Version;
      const binding = saveBinding(desk, boundContents(desk, file, resolve(desk.home.path, home.path)));
      const approval = addApproval(desk, actor, id, {
        version,
        hash: sha256(yaml),
        file,
        binding,
        been_live: false,
      });
      const state_at = desk.now().toISOString();
      saveStanding(desk, {
        id,
        approval,
        version,
        state: 'shadow',
        state_reason: 'Newly approved.',
        state_at,
        suspended_from: null,
      });
      write.alsoCommit?.(made);
    },
  });
  return findReflex(desk, (versions.at(-1) as Version).subject_id);
}
