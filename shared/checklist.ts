import { z } from 'zod';

/** What the operator can do about a line. A screen shows it as a button, and a terminal as a command. */
export const Remedy = z.discriminatedUnion('do', [
  /** Folders on this machine that may be meant, best first. */
  z.object({ do: z.literal('choose_folder'), suggestions: z.array(z.string()) }),
  z.object({ do: z.literal('decide_steps'), steps: z.array(z.object({ id: z.string(), call: z.string() })) }),
  z.object({ do: z.literal('approve'), proposal: z.string() }),
  z.object({ do: z.literal('review'), proposal: z.string() }),
  z.object({ do: z.literal('install_plugin') }),
  z.object({ do: z.literal('turn_on'), skill: z.string().optional() }),
  z.object({ do: z.literal('acknowledge'), decision: z.string() }),
  z.object({ do: z.literal('confirm'), episode: z.string() }),
  z.object({ do: z.literal('move'), state: z.enum(['shadow', 'live']) }),
  /** Goes live without the shadow agreements, which are all that it lacks. */
  z.object({ do: z.literal('waive') }),
]);
export type Remedy = z.infer<typeof Remedy>;

const LineId = z.enum(['folder', 'asking', 'approval', 'plugin', 'routing', 'shadow', 'confirmed', 'live']);

export const LINE_TITLES: Record<z.infer<typeof LineId>, string> = {
  folder: 'Folder',
  asking: 'Steps that ask',
  approval: 'Approval',
  plugin: 'Plugin',
  routing: 'Routing',
  shadow: 'Shadow',
  confirmed: 'A confirmed run',
  live: 'Live',
};

export const ChecklistLine = z.object({
  id: LineId,
  /** `todo` is the operator's to do; `waiting` is for Hermes, or for an earlier line. */
  state: z.enum(['done', 'todo', 'waiting']),
  detail: z.string(),
  remedy: Remedy.nullable(),
});
export type ChecklistLine = z.infer<typeof ChecklistLine>;

/** Everything between a reflex's text and its serving requests, in the order in which it is best done. */
export const Checklist = z.object({
  name: z.string(),
  /** The approved reflex's id; null until these very bytes are approved. */
  reflex: z.string().nullable(),
  lines: z.array(ChecklistLine),
});
export type Checklist = z.infer<typeof Checklist>;
