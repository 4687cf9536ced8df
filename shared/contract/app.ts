import { eventIterator, oc } from '@orpc/contract';
import { z } from 'zod';
import { Alert } from '../alert.ts';
import { Home } from '../home.ts';
import { Problem } from '../reason.ts';
import { Time } from '../time.ts';

/** A `total` of 0 is work that changes no figure. */
export const Progress = z.object({ stage: z.string(), done: z.number(), total: z.number() });
export type Progress = z.infer<typeof Progress>;

export const Status = z.object({
  home: Home,
  homes: z.array(Home),
  /** The desk's folder for this home. */
  data_dir: z.string(),
  problems: z.array(Problem),
  /** Why Hermes's history, though it is there, cannot be read in full. No figure is current meanwhile. */
  history_problem: Problem.nullable(),
  /** False until the home has been read once. */
  indexed: z.boolean(),
  /** The question whether this home has moved here, until it is answered. */
  maybe_moved: z.string().nullable(),
});
export type Status = z.infer<typeof Status>;

export const DeskEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('changed') }),
  z.object({ type: z.literal('progress'), progress: Progress.nullable() }),
]);
export type DeskEvent = z.infer<typeof DeskEvent>;

const BackupRow = z.object({
  name: z.string(),
  part: z.enum(['desk', 'history']),
  at: Time,
  bytes: z.number(),
});
export type BackupRow = z.infer<typeof BackupRow>;

export const app = {
  status: oc.output(Status),
  /** Brings the index, and the versions of what is on disk, up to date. */
  refresh: oc.output(z.object({ problems: z.array(Problem) })),
  openHome: oc.input(z.object({ path: z.string().min(1) })).output(Home),
  /** Takes a home and its profiles off the list. Nothing is deleted. */
  closeHome: oc.input(z.object({ path: z.string() })).output(z.void()),
  /** Unpacks the sample home, if it is not there yet, and opens it. */
  openSample: oc.output(Home),
  /** A yes gives the home its earlier history. */
  answerMove: oc.input(z.object({ moved: z.boolean() })).output(z.void()),
  /** Newest first. */
  backups: oc.output(z.object({ folder: z.string(), backups: z.array(BackupRow) })),
  backUp: oc.output(z.void()),
  restore: oc.input(z.object({ name: z.string() })).output(z.void()),
  events: oc.output(eventIterator(DeskEvent)),
  alerts: oc.output(z.array(Alert)),
  dismissAlert: oc.input(z.object({ id: z.string() })).output(z.void()),
};
