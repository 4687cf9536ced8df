import type { Actor } from '../../shared/actor.ts';
import type { ProposalEvidence, Proposal, ProposalKind } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { SCRIPTS_FOLDER } from '../hermes/layout.ts';
import type { Desk } from '../store/desk.ts';
import { ownKind } from '../versions/listing.ts';
import { findSubject } from '../versions/subjects.ts';
import { fileAt, newSkill, unchanged, withFiles, withText } from './changes.ts';
import { addItem, type Change, findItem } from './items.ts';
import { type Files, innerPath } from './overlay.ts';
import { toProposal } from './proposals.ts';
import { reflexChange } from './reflex-changes.ts';

export interface ProposalDraft {
  /** Proposing an id again changes nothing, whatever became of the first. */
  id?: string;
  kind: ProposalKind;
  subject: string;
  /** For a skill, by path inside its folder (`evals/…` is a suite); for a reflex or memory, its one file. */
  files: Files;
  /** Cron scripts by file name, for the home's `scripts/`. */
  scripts?: Record<string, string>;
  /** The skill that a reflex belongs to, if it has one. */
  skill?: string | null;
  /** Where a new skill goes. */
  category?: string;
  /** Bytes that were live before, and so need no evaluation. */
  rollback?: boolean;
  origin: string;
  summary: string;
  evidence?: Partial<ProposalEvidence>;
}

/** The skill of that name or id, deleted or not, or else a new one. */
export function skillNamed(
  desk: Desk,
  { subject, category }: Pick<ProposalDraft, 'subject' | 'category'>,
): Change {
  try {
    return unchanged(findSubject(desk, `skill:${subject}`));
  } catch (error) {
    if (error instanceof Refusal && error.code === 'no_subject') return newSkill(desk, subject, category);
    throw error;
  }
}

function skillChanges(desk: Desk, draft: ProposalDraft): Change[] {
  const skill = skillNamed(desk, draft);
  const files = Object.entries(draft.files).map(([path, text]) => [innerPath(path), text] as const);
  const own = files.filter(([path]) => ownKind(path) !== 'suite');
  const suites = files
    .filter(([path]) => ownKind(path) === 'suite')
    .map(([path, text]) => withText(desk, fileAt(desk, 'suite', `${skill.path}/${path}`), text));
  if (own.length === 0 && suites.length > 0) return suites;
  return [withFiles(desk, skill, Object.fromEntries(own)), ...suites];
}

function changesOf(desk: Desk, draft: ProposalDraft): Change[] {
  const [text] = Object.values(draft.files);
  if (text === undefined && draft.scripts) return [];
  if (draft.kind === 'skill') return skillChanges(desk, draft);
  if (draft.kind === 'reflex' && draft.scripts)
    throw new Error('A reflex is approved by itself, without a cron script.');
  if (draft.kind === 'reflex') return [reflexChange(desk, draft.subject, draft.skill ?? null, text ?? '')];
  const file = unchanged(findSubject(desk, `memory:${draft.subject}`));
  return [text === undefined ? file : withText(desk, file, text)];
}

/** Puts bytes before the operator. It writes nothing in the home, so anyone may. */
export function propose(desk: Desk, actor: Actor, draft: ProposalDraft): Proposal {
  const item = desk.store.transaction('desk', () => {
    const known = draft.id === undefined ? undefined : findItem(desk, draft.id);
    if (known) return known;
    const scripts = Object.entries(draft.scripts ?? {}).map(([name, text]) =>
      withText(desk, fileAt(desk, 'file', `${SCRIPTS_FOLDER}/${innerPath(name)}`), text),
    );
    const changes = [...changesOf(desk, draft), ...scripts];
    const [first] = changes;
    return addItem(desk, actor, {
      id: draft.id,
      kind: draft.kind,
      form: draft.rollback ? 'rollback' : 'change',
      subject: first?.kind === draft.kind ? first.name : draft.subject,
      skill: draft.skill ?? null,
      origin: draft.origin,
      summary: draft.summary,
      changes,
      evidence: { episodes: draft.evidence?.episodes ?? [], notes: draft.evidence?.notes ?? [] },
    });
  });
  return toProposal(desk, item);
}
