import type { Actor } from '../../shared/actor.ts';
import type { ProposalEvidence, Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { dayOf } from '../../shared/time.ts';
import { type SkillText, skillTextHash, skillTexts } from '../episodes/skill-texts.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { type Change, waitingItems } from './items.ts';
import { toProposal } from './proposals.ts';
import { propose, skillNamed } from './propose.ts';

export const RECOVERED = 'recovered';

/** The other texts of a skill's SKILL.md that transcripts hold, oldest first. */
export function earlierTexts(desk: Desk, skill: Change): SkillText[] {
  const current = skillTextHash(snapshotText(desk, skill.base, SKILL_FILE) ?? '');
  return skillTexts(desk, skill.name).filter(({ hash }) => hash !== current);
}

export function proposeRecovered(
  desk: Desk,
  actor: Actor,
  skill: Change,
  seen: SkillText,
  why: Partial<ProposalEvidence> & { id?: string } = {},
): Proposal {
  const [from, to] = [seen.first_seen, seen.last_seen].map((at) => dayOf(at));
  const detail = `Hermes loaded this text ${from === to ? 'on' : `from ${from} to`} ${to}. Transcripts hold ${SKILL_FILE} alone, so the skill's other files stay as they are.`;
  return propose(desk, actor, {
    id: why.id,
    kind: 'skill',
    subject: skill.subject_id ?? skill.name,
    files: { [SKILL_FILE]: seen.text },
    rollback: true,
    origin: RECOVERED,
    summary: `Bring back the ${SKILL_FILE} of ${to}`,
    evidence: { episodes: why.episodes, notes: [...(why.notes ?? []), { code: RECOVERED, detail }] },
  });
}

/** Proposes one of those texts, by default the one used last. The skill may have gone before the desk ever saw it. */
export function recover(desk: Desk, actor: Actor, name: string, textHash?: string): Proposal {
  const skill = skillNamed(desk, { subject: name });
  const texts = earlierTexts(desk, skill).sort((a, b) => a.last_seen.localeCompare(b.last_seen));
  const seen = texts.findLast(({ hash }) => textHash === undefined || hash === textHash);
  if (!seen)
    throw new Refusal(
      'no_text',
      `No transcript holds ${textHash ? 'that' : 'another'} ${SKILL_FILE} of ${skill.name}.`,
    );
  if (!seen.exact)
    throw new Refusal(
      'not_exact',
      `That text of ${skill.name} had a secret masked or a variable filled in, so it cannot be written back.`,
    );
  const waiting = waitingItems(desk).find(
    ({ origin, state, changes: [change] }) =>
      origin === RECOVERED &&
      state === 'pending' &&
      change?.path === skill.path &&
      snapshotText(desk, change.next, SKILL_FILE) === seen.text,
  );
  return waiting ? toProposal(desk, waiting) : proposeRecovered(desk, actor, skill, seen);
}
