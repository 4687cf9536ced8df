import type { z } from 'zod';
import { issueInWords } from '../../shared/validation.ts';
import type { Step } from '../../shared/episode.ts';
import { commandOf, isKind } from '../../shared/hermes/tools.ts';
import { callLine } from '../../shared/reflex/wording.ts';

/** One completion, with no tools. `error` is the provider's failure. */
export type Complete = (prompt: string) => Promise<{ reply: string; error: string | null }>;

/** The JSON in a reply: all of it, a fenced block, or what lies between its outer brackets. */
export function jsonIn(reply: string): unknown {
  const between = (open: string, close: string): string =>
    reply.slice(reply.indexOf(open), reply.lastIndexOf(close) + 1);
  const fenced = reply.split('```')[1]?.replace(/^json/i, '') ?? '';
  for (const text of [reply, fenced, between('{', '}'), between('[', ']')]) {
    try {
      return JSON.parse(text);
    } catch {
      // Try the next reading.
    }
  }
  return undefined;
}

/** Asks for JSON, and once more if the reply is malformed. */
export async function askFor<Value>(
  complete: Complete,
  prompt: string,
  schema: z.ZodType<Value>,
): Promise<{ value: Value } | { error: string; outage: boolean }> {
  let fault = '';
  for (let attempt = 0; attempt < 2; attempt++) {
    const { reply, error } = await complete(
      fault
        ? `${prompt}\n\nYour last reply could not be used (${fault}). Reply with the JSON alone.`
        : prompt,
    );
    if (error !== null) return { error, outage: true };
    const json = jsonIn(reply);
    const parsed = schema.safeParse(json);
    if (parsed.success) return { value: parsed.data };
    fault =
      json === undefined
        ? 'it held no JSON'
        : parsed.error.issues
            .map((issue) => issueInWords(issue))
            .join(' ')
            .slice(0, 200);
  }
  return { error: `the model's reply was malformed: ${fault}`, outage: false };
}

export function clipped(text: string, most: number): string {
  return text.length <= most
    ? text
    : `${text.slice(0, most * 0.7)} […] ${text.slice(-most * 0.3)}`.replace(/\p{Cs}/gu, '');
}

export function stepInWords(step: Step): { call: string; result: string } {
  const { result } = step;
  const { output, exit_code, error } = result?.fields ?? {};
  const said =
    typeof output === 'string'
      ? `${output.trim()}${typeof error === 'string' ? ` ${error}` : ''}${exit_code ? ` (exit ${JSON.stringify(exit_code)})` : ''}`
      : result?.fields
        ? JSON.stringify(result.fields)
        : (result?.text ?? 'no result');
  return {
    call: clipped(`${commandOf(step) === null ? '' : '$ '}${callLine(step)}`, 400),
    result: isKind(step, 'view_skill') && !error ? 'loaded' : clipped(said, 500),
  };
}

const SHOWN_STEPS = 24;

/** A piece of work as a prompt quotes it. As JSON, so that nothing in it can pass for the prompt's own words. */
export function quoted(
  request: string,
  steps: { call: string; result: string }[],
  reply: string | null,
  more: object = {},
): string {
  const kept =
    steps.length > SHOWN_STEPS
      ? [...steps.slice(0, SHOWN_STEPS / 2), ...steps.slice(-SHOWN_STEPS / 2)]
      : steps;
  const told = kept.map(({ call, result }) => ({ call, result }));
  return JSON.stringify({
    request: clipped(request, 2000),
    steps: told,
    reply: reply && clipped(reply, 3000),
    ...more,
  });
}
