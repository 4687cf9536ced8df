import { resolve } from 'node:path';
import type { ReflexSource } from '../../../shared/contract/reflexes.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import type { Trial } from '../../reflexes/verify/dry-run/dry-run.ts';
import { listCandidates } from '../../reflexes/learn/mining/candidates.ts';
import { learnedBy } from '../../reflexes/registry/learned-values.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { blobText, snapshotText } from '../../versions/snapshots.ts';
import { findItem, type Item, waitingItems } from '../items.ts';
import type { ReflexDraft } from './approval.ts';
import { homeSkillOf } from './home-skill.ts';

const EPISODES_READ = 12;

export interface Found extends ReflexDraft {
  /** The proposal that holds the text, if one does. */
  item?: Item;
  episodes: string[];
}

/** An approved reflex, and an edit of it, keep the episodes of the proposal that it began as. */
function learnedFrom(desk: Desk, name: string): string[] {
  const episodes = desk.store
    .sql<string>(
      `SELECT evidence -> 'episodes' FROM proposals
       WHERE kind = 'reflex' AND subject = ? AND json_array_length(evidence, '$.episodes') > 0
       ORDER BY state = 'approved' DESC, created_at DESC`,
    )
    .pluck()
    .get(name);
  return episodes ? (JSON.parse(episodes) as string[]) : [];
}

function ofItem(desk: Desk, item: Item): Found | undefined {
  const change = item.changes.find(({ kind }) => kind === 'reflex');
  const yaml = change && snapshotText(desk, change.next);
  if (yaml == null) return undefined;
  const { episodes } = item.evidence;
  return {
    yaml,
    skill: item.skill,
    item,
    episodes: episodes.length > 0 ? episodes : learnedFrom(desk, item.subject),
  };
}

function ofName(desk: Desk, name: string): Found | undefined {
  const [reflex] = reflexesCalled(desk, name);
  if (reflex)
    return {
      yaml: blobText(desk, reflex.hash),
      skill: reflex.skill,
      episodes: learnedFrom(desk, reflex.name),
    };
  const waiting = waitingItems(desk).find(
    ({ kind, subject }) => kind === 'reflex' && subject === name.replace(/^reflex:/, ''),
  );
  return waiting && ofItem(desk, waiting);
}

function ofCandidate(desk: Desk, id: string): Found | undefined {
  const candidate = listCandidates(desk).find((each) => each.id === id);
  return (
    candidate && {
      yaml: candidate.yaml,
      skill: candidate.skill,
      episodes: candidate.episodes.map((each) => each.id),
    }
  );
}

/** The reflex that an id or a name means. */
export function findSource(desk: Desk, { id, yaml }: ReflexSource): Found {
  if (id === undefined) return { yaml: yaml ?? '', skill: null, episodes: [] };
  const item = findItem(desk, id);
  const found = item
    ? (ofItem(desk, item) ?? (item.kind === 'reflex' ? ofName(desk, item.subject) : undefined))
    : (ofName(desk, id) ?? ofCandidate(desk, id));
  if (found) return { ...found, yaml: yaml ?? found.yaml };
  const cause = item ? `Proposal ${id} holds no reflex.` : `No proposal or reflex is called "${id}".`;
  throw new Refusal('no_reflex', cause, '`reflex-desk inbox` lists the proposals.');
}

export function trialOf(desk: Desk, { skill, episodes }: Found, file: ReflexFile): Trial {
  const ends =
    episodes.length > EPISODES_READ
      ? [...episodes.slice(0, EPISODES_READ / 2), ...episodes.slice(-EPISODES_READ / 2)]
      : episodes;
  const [approved] = reflexesCalled(desk, file.name);
  return {
    file,
    learned: approved && learnedBy(desk, { ...approved, file }),
    skillDir: resolve(desk.home.path, homeSkillOf(desk, skill, file.name).path),
    episodes: getEpisodes(desk, ends).sort((a, b) => b.at.localeCompare(a.at)),
  };
}
