import type { Onlooker } from '../episodes/read-history.ts';
import { Room } from '../episodes/room.ts';
import { type Study, studyAlone } from '../outcomes/study.ts';

/** A batch's studies, as JSON by revision. */
export type Notes = Map<number, string>;

const ROOM_BYTES = 10_000_000;

/** Studies cron runs as they are read. */
export function studying(onSaved: (notes: Notes) => void): Onlooker {
  return {
    look(episode) {
      const study = studyAlone(episode);
      return study && JSON.stringify(study);
    },
    room: new Room(ROOM_BYTES),
    onSaved,
  };
}

export function studyIn(notes: Notes, revision: number): Study | undefined {
  const note = notes.get(revision);
  return note === undefined ? undefined : (JSON.parse(note) as Study);
}
