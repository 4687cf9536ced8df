import { z } from 'zod';

/**
 * What the plugin and the bridge say to each other: one JSON object a line, `{protocol, id, op, …}` one way and
 * `{id, result}` or `{id, error}` the other. Raise this, and `PROTOCOL` in plugin/bridge.py, with any change
 * that an older plugin cannot ignore.
 */
export const PROTOCOL = 1;

/** A fact that the plugin could not read from Hermes is null. */
const TurnBegan = z.object({
  op: z.literal('turn'),
  turn: z.string(),
  session_id: z.string(),
  /** Null when it is more than text. */
  message: z.string().nullable(),
  platform: z.string(),
  sender: z.string().nullable(),
  session_key: z.string().nullable(),
  cwd: z.string().nullable(),
  review: z.boolean().nullable(),
});
export type TurnBegan = z.infer<typeof TurnBegan>;

/** What Hermes has to offer a run, known only once it is about to call the model. */
const OfferedTools = z.object({
  api_mode: z.string(),
  can_stand_in: z.boolean(),
  tools: z.array(z.string()),
  hidden_tools: z.array(z.string()),
  asks_first: z.boolean().nullable(),
  backend: z.string().nullable(),
});
export type OfferedTools = z.infer<typeof OfferedTools>;

const StepDone = z.object({
  op: z.literal('step'),
  turn: z.string(),
  call_id: z.string(),
  /** Null when Hermes reported none. */
  result: z.object({ text: z.string(), blocked: z.boolean(), duration_ms: z.number().nullable() }).nullable(),
  /** The person said something more while the step ran. */
  steered: z.boolean(),
});
export type StepDone = z.infer<typeof StepDone>;

const TurnEnded = z.object({
  op: z.literal('end'),
  turn: z.string(),
  interrupted: z.boolean(),
  lost_engine: z.boolean(),
  /** How many steps reached Hermes. */
  issued: z.number(),
  model_calls: z.number(),
  tokens: z.number(),
  duration_ms: z.number(),
  preloads: z.array(z.string()),
});
export type TurnEnded = z.infer<typeof TurnEnded>;

const Speaker = z.object({ platform: z.string(), sender: z.string().nullable(), shared_chat: z.boolean() });
export type Speaker = z.infer<typeof Speaker>;

const ToolUse = { tool: z.string(), args: z.record(z.string(), z.unknown()) };

export const BridgeRequest = z.discriminatedUnion('op', [
  z.object({ op: z.literal('hello') }),
  TurnBegan,
  z.object({ op: z.literal('start'), turn: z.string(), offer: OfferedTools }),
  StepDone,
  TurnEnded,
  z.object({ op: z.literal('before_tool'), ...ToolUse, cwd: z.string().nullable() }),
  z.object({ op: z.literal('after_tool'), ...ToolUse }),
  z.object({ op: z.literal('command'), words: z.string(), from: Speaker.nullable() }),
]);
export type BridgeRequest = z.infer<typeof BridgeRequest>;

export interface TurnReply {
  /** Ask for orders in place of calling the model. */
  serve: boolean;
  /** Call the model, and ask for orders if that first call fails. */
  standby?: boolean;
  /** Appended to the person's message. */
  context: string | null;
  /** The tools to ask about before they run, and after. */
  watch: { before: string[]; after: string[] };
}

/** What the plugin does if the engine is gone once a step has run: report when the result fits, else hand over. */
export interface IfLost {
  /** A Python regular expression. */
  stop_on: string;
  report: string;
  note: string;
}

export type PluginInstruction =
  | {
      do: 'call';
      call_id: string;
      tool: string;
      args: Record<string, unknown>;
      confirm: string | null;
      if_lost: IfLost;
    }
  /** A final answer is given again if Hermes presses on, so that the model never gets the turn. */
  | { do: 'answer'; text: string; final?: true }
  | { do: 'model'; note?: string; signature?: string };

/** `bridge.json`, beside the installed plugin. */
export const BridgeSettings = z.object({
  protocol: z.number(),
  home: z.string(),
  command: z.array(z.string()).min(1),
  env: z.record(z.string(), z.string()),
  deadlines_ms: z.object({ start: z.number(), turn: z.number(), step: z.number() }),
});
export type BridgeSettings = z.infer<typeof BridgeSettings>;
