import { z } from 'zod';

export const FIRST_SUITE = 'evals/cases.yaml';

const Text = z.string().min(1).max(20_000);
const Words = z.union([Text, z.number().transform(String)]);
const Limit = z.number().int().min(0).max(1000);

/** One value, or a list of them. */
function some<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).max(50)).optional();
}

/** Text to find as it stands, or a regular expression. */
const Needle = z.union(
  [Words, z.strictObject({ matches: z.string().min(1).max(1000) })],
  'Give text, or { matches: PATTERN }',
);
export type Needle = z.infer<typeof Needle>;

const Expect = z.strictObject({
  skill_loaded: z.boolean().optional(),
  tools_called: some(Text),
  tools_not_called: some(Text),
  commands_run: some(Needle),
  commands_not_run: some(Needle),
  output_contains: some(Words),
  output_lacks: some(Words),
  output_matches: some(z.string().min(1).max(1000)),
  /** By dotted path into the JSON in the reply. */
  output_json: z.record(Text, z.json()).optional(),
  /** By path in the work folder: written or not, or what it must then hold. */
  files: z.record(Text, z.union([z.boolean(), Needle])).optional(),
  max_tool_calls: Limit.optional(),
  max_model_calls: Limit.optional(),
  max_errors: Limit.optional(),
  /** Graded by the model. */
  rubric: Text.optional(),
});
export type Expect = z.infer<typeof Expect>;

const Recorded = z.strictObject({
  tool: z.string().regex(/^[\w-]{1,64}$/, 'Give the name of a tool'),
  /** The call must have these arguments; left out, any call of the tool fits. */
  args: z.record(z.string(), z.json()).optional(),
  result: z.json(),
});
export type Recorded = z.infer<typeof Recorded>;

export const Case = z.strictObject({
  name: Words,
  request: Text,
  fixed_rule: z.boolean().optional(),
  /** Load the skill first, as a slash command or a cron job does. Otherwise the model must find it. */
  preload: z.boolean().optional(),
  /** The episode that it was made from. */
  episode: Words.optional(),
  folder: Text.optional(),
  files: z.record(Text, z.string()).optional(),
  recorded: z.array(Recorded).max(100).optional(),
  expect: Expect,
});
export type Case = z.infer<typeof Case>;

export const Suite = z.strictObject({
  format: z.literal(1),
  /** A real folder that each case sees through a throw-away view. */
  folder: Text.optional(),
  files: z.record(Text, z.string()).optional(),
  cases: z.array(Case).max(200),
});
export type Suite = z.infer<typeof Suite>;
