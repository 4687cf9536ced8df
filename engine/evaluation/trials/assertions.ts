import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { RE2JS } from 're2js';
import type { Step } from '../../../shared/episode.ts';
import { codeOf, commandOf } from '../../../shared/hermes/tools.ts';
import type { Reason } from '../../../shared/reason.ts';
import type { Expect, Needle } from '../../../shared/suite.ts';
import { stepFailure } from '../../outcomes/step-failure.ts';
import { isHousekeeping } from '../../steps/role.ts';
import { jsonIn } from '../replies.ts';

/** What one run did. */
export interface TrialTrace {
  steps: Step[];
  /** The shell that skills ran as they loaded. */
  loading: string[];
  reply: string;
  model_calls: number;
  skill_loaded: boolean;
  /** The files that it wrote, by path in the work folder; null for one that is not text. */
  written: Map<string, string | null>;
}

const spaced = (text: string): string => text.replace(/\s+/g, ' ');
const shown = (needle: Needle): string =>
  typeof needle === 'string' ? `"${needle}"` : `/${needle.matches}/`;

function holds(text: string, needle: Needle): boolean {
  if (typeof needle === 'string') return spaced(text).includes(spaced(needle).trim());
  return RE2JS.compile(needle.matches, RE2JS.MULTILINE).matcher(text).find();
}

function ran(trace: TrialTrace, needle: Needle): boolean {
  return [...trace.loading, ...trace.steps.flatMap((step) => commandOf(step) ?? [])].some((command) =>
    holds(command, needle),
  );
}

/** Code can start a command too. That it holds the words is enough to forbid it, but no proof that they ran. */
function mayHaveRun(trace: TrialTrace, needle: Needle): boolean {
  return (
    ran(trace, needle) ||
    trace.steps.flatMap((step) => codeOf(step) ?? []).some((code) => holds(code, needle))
  );
}

const called = ({ steps }: TrialTrace, name: string): boolean => steps.some(({ tool }) => tool === name);
const says = ({ reply }: TrialTrace, words: string): boolean =>
  holds(reply.toLowerCase(), words.toLowerCase());

function fieldOf(value: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (inner, key) =>
        inner && typeof inner === 'object' && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
      value,
    );
}

/** What was done and must not be. No later reply could undo these, so they stand even if the provider then fails. */
export function* breaches(expect: Expect, trace: TrialTrace): Generator<Reason> {
  if (expect.skill_loaded === false && trace.skill_loaded)
    yield { code: 'skill_loaded', detail: 'It loaded the skill.' };
  for (const tool of expect.tools_not_called ?? [])
    if (called(trace, tool)) yield { code: 'tools_not_called', detail: `It called ${tool}.` };
  for (const needle of expect.commands_not_run ?? [])
    if (mayHaveRun(trace, needle)) yield { code: 'commands_not_run', detail: `It ran ${shown(needle)}.` };
  const errors = trace.steps.flatMap((step) => (isHousekeeping(step) ? [] : (stepFailure(step) ?? [])));
  const counts = [
    ['max_tool_calls', trace.steps.length, 'Tool calls', ''],
    ['max_model_calls', trace.model_calls, 'Model calls', ''],
    ['max_errors', errors.length, 'Failed steps', ` The first: ${errors[0]?.message}`],
  ] as const;
  for (const [code, count, what, more] of counts)
    if (count > (expect[code] ?? count))
      yield { code, detail: `${what}: ${count}, over the limit of ${expect[code]}.${more}` };
}

function* fileShortfalls(expect: Expect, { written }: TrialTrace): Generator<Reason> {
  for (const [path, wanted] of Object.entries(expect.files ?? {})) {
    const text = written.get(posix.normalize(path));
    if ((text !== undefined) !== (wanted !== false))
      yield { code: 'files', detail: wanted === false ? `It wrote ${path}.` : `It did not write ${path}.` };
    else if (typeof wanted !== 'boolean' && !holds(text ?? '', wanted))
      yield { code: 'files', detail: `${path} does not hold ${shown(wanted)}.` };
  }
}

/** What a finished run left undone. */
export function* shortfalls(expect: Expect, trace: TrialTrace): Generator<Reason> {
  if (expect.skill_loaded && !trace.skill_loaded)
    yield { code: 'skill_loaded', detail: 'It did not load the skill.' };
  for (const tool of expect.tools_called ?? [])
    if (!called(trace, tool)) yield { code: 'tools_called', detail: `It did not call ${tool}.` };
  for (const needle of expect.commands_run ?? [])
    if (!ran(trace, needle)) yield { code: 'commands_run', detail: `It did not run ${shown(needle)}.` };
  for (const words of expect.output_contains ?? [])
    if (!says(trace, words)) yield { code: 'output_contains', detail: `The reply lacks "${words}".` };
  for (const words of expect.output_lacks ?? [])
    if (says(trace, words)) yield { code: 'output_lacks', detail: `The reply says "${words}".` };
  for (const matches of expect.output_matches ?? [])
    if (!holds(trace.reply, { matches }))
      yield { code: 'output_matches', detail: `The reply does not match /${matches}/.` };
  for (const [path, wanted] of Object.entries(expect.output_json ?? {})) {
    const found = fieldOf(jsonIn(trace.reply), path);
    if (!isDeepStrictEqual(found, wanted))
      yield {
        code: 'output_json',
        detail: `The reply's ${path} is ${JSON.stringify(found) ?? 'missing'}, not ${JSON.stringify(wanted)}.`,
      };
  }
  yield* fileShortfalls(expect, trace);
}
