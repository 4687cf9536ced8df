import type { Episode } from '../../shared/episode.ts';
import { groupBy } from '../../shared/group-by.ts';
import { shortHash } from '../text/short-hash.ts';
import type { EpisodeDraft } from './drafts.ts';

/** What an episode is known by when Hermes gives its rows new ids. */
export interface EpisodeIdentity {
  request_key: string;
  /** The id of its first tool call; empty while it has none. */
  first_call: string;
}

export interface Known extends EpisodeIdentity {
  id: string;
  position: number;
  /** Null once forgotten. */
  episode: Episode | null;
}

export function identityOf({ session_id, request, steps }: EpisodeDraft): EpisodeIdentity {
  return { request_key: shortHash(`${session_id}\n${request}`), first_call: steps[0]?.call_id ?? '' };
}

type Rule = (known: Known, draft: EpisodeDraft & EpisodeIdentity) => boolean;

/** Surest first. Some providers number their calls from zero each time, so a call id alone is not enough. */
const RULES: Rule[] = [
  (known, draft) => known.first_call === draft.first_call && known.episode?.undone !== !draft.undone,
  (known, draft) => known.first_call === draft.first_call && known.first_call !== '',
  (known) =>
    known.first_call === '' && !known.episode?.undone && (known.episode?.ending ?? 'running') === 'running',
];

const rowOf = ({ message_id, at }: EpisodeDraft): string => `${message_id} ${at}`;

/** For each draft, the known episode that it is: by its row, or else by its request and first call, in order. */
export function matchDrafts(
  drafts: (EpisodeDraft & EpisodeIdentity)[],
  known: Known[],
): (Known | undefined)[] {
  const byRow = new Map(known.flatMap((entry) => (entry.episode ? [[rowOf(entry.episode), entry]] : [])));
  const matches = drafts.map((draft) => byRow.get(rowOf(draft)));
  const matched = new Set(matches);
  const free = groupBy(
    known.filter((entry) => !matched.has(entry)),
    (entry) => entry.request_key,
  );
  for (const rule of RULES) {
    for (const [i, draft] of drafts.entries()) {
      const alike = matches[i] ? [] : (free.get(draft.request_key) ?? []);
      const at = alike.findIndex((entry) => rule(entry, draft));
      if (at >= 0) [matches[i]] = alike.splice(at, 1);
    }
  }
  // A later release may find other words in a forgotten episode's row, and must not bring it back for that.
  const forgotten = [...free.values()].flat().filter(({ episode }) => episode === null);
  return drafts.map(
    (draft, i) =>
      matches[i] ??
      forgotten.find(
        ({ position, first_call }) =>
          position === i &&
          first_call === draft.first_call &&
          (first_call !== '' || !draft.request_exact || draft.inputs.length > 0),
      ),
  );
}

/** Ids depend on nothing that Hermes renumbers, so a fresh index gives the same ones. Adds the id to `taken`. */
export function newEpisodeId({ request_key }: EpisodeIdentity, taken: Set<string>): string {
  let id = request_key;
  for (let n = 2; taken.has(id); n++) id = `${request_key}-${n}`;
  taken.add(id);
  return id;
}
