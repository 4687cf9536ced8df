import { useEffect } from 'react';
import { create } from 'zustand';
import type { Review } from '../../shared/contract/inbox.ts';
import { api, client, queryClient } from '../api.ts';
import { cancelKeeping, keepSoon } from '../ui/keep-soon.ts';
import { toast } from '../ui/toast.ts';

type Texts = Record<string, string>;

/** By proposal and hash. The engine keeps a copy, because the page's own storage does not outlive a change of port. */
const useTyped = create<Record<string, Texts>>(() => ({}));

export interface Edits {
  /** Only the files that differ from the proposal. */
  texts: Texts;
  dirty: boolean;
  change(path: string, text: string): void;
  discard(): void;
  save(): Promise<void>;
}

/** Fetches again now, so that the next key acts on what was just changed. */
export function refreshInbox(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: api.inbox.key() }, { cancelRefetch: false });
}

export function useEdits({ proposal: { id, hash }, files, unsaved }: Review): Edits {
  const key = `${id}:${hash}`;
  const texts = useTyped((typed) => typed[key]) ?? unsaved;
  // A saved edit is dropped only once the new hash is on screen: sooner, and Approve would quote the old one.
  useEffect(() => {
    const kept = Object.entries(useTyped.getState()).filter(([at]) => at === key || !at.startsWith(`${id}:`));
    useTyped.setState(Object.fromEntries(kept), true);
  }, [id, key]);
  const keep = (next: Texts): void => {
    useTyped.setState({ [key]: next });
    keepSoon(id, () => client.inbox.keepUnsaved({ id, files: next }));
  };
  return {
    texts,
    dirty: Object.keys(texts).length > 0,
    change: (path, text) => {
      const { [path]: _, ...others } = useTyped.getState()[key] ?? unsaved;
      keep(text === files.find((file) => file.path === path)?.after ? others : { ...others, [path]: text });
    },
    discard: () => {
      keep({});
      toast('Your edits were discarded.', { undo: () => keep(texts) });
    },
    save: async () => {
      cancelKeeping(id);
      const sent = useTyped.getState()[key] ?? unsaved;
      const saved = await client.inbox.edit({ id, expect: hash, files: sent });
      await queryClient.invalidateQueries({ queryKey: api.inbox.key() });
      // What the operator typed while it was being saved belongs to the new bytes.
      const later = Object.entries(useTyped.getState()[key] ?? {}).filter(
        ([path, text]) => text !== sent[path],
      );
      useTyped.setState({ [`${id}:${saved.hash}`]: Object.fromEntries(later) });
    },
  };
}
