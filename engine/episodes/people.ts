import { z } from 'zod';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Sender } from '../../shared/contract/episodes.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { defineSettings } from '../store/settings.ts';
import { latestRevision } from './episodes.ts';
import type { Condition } from './search.ts';

export const OWNER = 'owner';

/** Where only someone at the operator's own machine can speak. */
const OWN_PLATFORMS = ['cli', 'tui', 'desktop', 'cron'];

/** `owner` lists the senders that the operator marked as their own, each as `platform:sender`. */
const marks = defineSettings('people', z.object({ owner: z.array(z.string()).default([]) }));

export interface EpisodeSpeaker {
  platform: string;
  sender: string | null;
  shared_chat: boolean;
}

function keyOf({ platform, sender }: Omit<EpisodeSpeaker, 'shared_chat'>): string {
  return `${platform}:${sender ?? ''}`;
}

/** `personOf` with the operator's marks read once, for a caller with many episodes. */
export function peopleOf(desk: Desk): (speaker: EpisodeSpeaker) => string | null {
  const owner = new Set(marks.read(desk).owner);
  return (speaker) => {
    if (speaker.shared_chat) return null;
    if (OWN_PLATFORMS.includes(speaker.platform) || owner.has(keyOf(speaker))) return OWNER;
    return speaker.sender ? keyOf(speaker) : null;
  };
}

/** `owner`, `platform:sender`, or null for nobody: a shared chat, a sub-agent, a sender whom Hermes did not name. */
export function personOf(desk: Desk, speaker: EpisodeSpeaker): string | null {
  return peopleOf(desk)(speaker);
}

/** A condition on `episodes` (under `alias`) that holds where `personOf` gives `person`; `nobody` stands for null. */
export function personCondition(desk: Desk, person: string | null, alias = 'episodes'): Condition {
  const key = `${alias}.platform || ':' || coalesce(${alias}.sender, '')`;
  const sql = `CASE WHEN ${alias}.shared_chat THEN 'nobody'
    WHEN ${alias}.platform IN (SELECT value FROM json_each(?)) OR ${key} IN (SELECT value FROM json_each(?)) THEN '${OWNER}'
    WHEN ${alias}.sender <> '' THEN ${key} ELSE 'nobody' END = ?`;
  return {
    sql,
    params: [JSON.stringify(OWN_PLATFORMS), JSON.stringify(marks.read(desk).owner), person ?? 'nobody'],
  };
}

/** Everyone who has spoken to the agent, most recent first. */
export function listSenders(desk: Desk): Sender[] {
  const person = peopleOf(desk);
  return desk.store
    .sql<Omit<Sender, 'shared_chat' | 'person' | 'markable'> & { shared_chat: number }>(
      `SELECT platform, sender, shared_chat, name, episodes, last_at FROM (
         SELECT platform, iif(shared_chat, NULL, sender) AS sender, shared_chat, sum(episodes) AS episodes, max(at) AS last_at
         FROM (SELECT platform, shared_chat, sender, count(*) AS episodes, max(at) AS at
               FROM episode_rows WHERE kind <> 'subagent' GROUP BY platform, shared_chat, sender)
         GROUP BY 1, 2, 3
       ) LEFT JOIN sender_names USING (platform, sender) ORDER BY last_at DESC`,
    )
    .all()
    .map((row) => ({ ...row, shared_chat: row.shared_chat === 1 }))
    .map((row) => ({
      ...row,
      person: person(row),
      markable: !row.shared_chat && !OWN_PLATFORMS.includes(row.platform),
    }));
}

/** Later stages group episodes by person, so these count as changed. */
function reviseEpisodesOf(desk: Desk, { platform, sender }: Omit<EpisodeSpeaker, 'shared_chat'>): void {
  const seqs = desk.store
    .sql<number>('SELECT seq FROM episode_rows WHERE platform = ? AND sender IS ?')
    .pluck()
    .all(platform, sender);
  let revision = latestRevision(desk);
  for (const seq of seqs)
    desk.store.sql('UPDATE episode_rows SET revision = ? WHERE seq = ?').run(++revision, seq);
}

export function markSender(
  desk: Desk,
  actor: Actor,
  sender: Omit<EpisodeSpeaker, 'shared_chat'>,
  isOwner: boolean,
): void {
  requireOperator(actor, 'say who a sender is');
  if ([...OWN_PLATFORMS, 'subagent'].includes(sender.platform))
    throw new Refusal(
      'not_a_sender',
      `Who speaks on ${sender.platform} is fixed; only a sender on another platform can be marked.`,
    );
  desk.store.transaction(['desk', 'history'], () => {
    const { owner } = marks.read(desk);
    const key = keyOf(sender);
    if (owner.includes(key) === isOwner) return;
    marks.change(desk, actor, { owner: isOwner ? [...owner, key] : owner.filter((other) => other !== key) });
    reviseEpisodesOf(desk, sender);
  });
}
