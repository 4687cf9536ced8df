export const API_MODES = ['chat_completions', 'anthropic_messages', 'codex_responses'] as const;
export type ApiMode = (typeof API_MODES)[number];

/** What the scripted model says: its final words, or one tool call. */
export type Reply = string | { tool: string; args: Record<string, unknown> };

export interface Message {
  role: string;
  text: string;
}

interface Part {
  type?: string;
  role?: string;
  text?: string;
  content?: string | Part[] | null;
  output?: string | Part[];
}

export interface Body {
  stream?: boolean;
  system?: Part['content'];
  instructions?: string;
  messages?: Part[];
  input?: Part[];
  tools?: { name?: string; function?: { name: string } }[];
}

function textOf(content: Part['content']): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((part) => part.text ?? textOf(part.content)).join('\n');
}

function readItem(item: Part): Message[] {
  if (item.type === 'function_call_output') return [{ role: 'tool', text: textOf(item.output) }];
  const results = Array.isArray(item.content) ? item.content.filter((p) => p.type === 'tool_result') : [];
  if (results.length > 0) return results.map((part) => ({ role: 'tool', text: textOf(part.content) }));
  return [{ role: item.role ?? 'assistant', text: textOf(item.content) }];
}

/** The conversation in a request of any API mode. */
export function readMessages(body: Body): Message[] {
  const system = textOf(body.system ?? body.instructions);
  const rest = (body.messages ?? body.input ?? []).flatMap(readItem);
  return system ? [{ role: 'system', text: system }, ...rest] : rest;
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

interface Encoded {
  whole: object;
  events: ({ type?: string } & Record<string, unknown>)[];
}

function chatCompletion(reply: Reply, id: string, { input_tokens, output_tokens }: Usage): Encoded {
  const total_tokens = input_tokens + output_tokens;
  const usage = { prompt_tokens: input_tokens, completion_tokens: output_tokens, total_tokens };
  const base = { id, model: 'mock', created: 1, usage };
  const said = typeof reply === 'string';
  const call = said ? null : { name: reply.tool, arguments: JSON.stringify(reply.args) };
  const message = said
    ? { role: 'assistant', content: reply }
    : { role: 'assistant', content: null, tool_calls: [{ index: 0, id, type: 'function', function: call }] };
  const finish_reason = said ? 'stop' : 'tool_calls';
  return {
    whole: { ...base, choices: [{ index: 0, message, finish_reason }] },
    events: [{ ...base, choices: [{ index: 0, delta: message, finish_reason }] }],
  };
}

function anthropicMessage(reply: Reply, id: string, usage: Usage): Encoded {
  const said = typeof reply === 'string';
  const block = said
    ? { type: 'text', text: reply }
    : { type: 'tool_use', id, name: reply.tool, input: reply.args };
  const delta = said
    ? { type: 'text_delta', text: reply }
    : { type: 'input_json_delta', partial_json: JSON.stringify(reply.args) };
  const stop_reason = said ? 'end_turn' : 'tool_use';
  const whole = {
    id,
    type: 'message',
    role: 'assistant',
    model: 'mock',
    stop_reason,
    content: [block],
    usage,
  };
  const events = [
    { type: 'message_start', message: { ...whole, content: [], stop_reason: null } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: { ...block, ...(said ? { text: '' } : { input: {} }) },
    },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
  return { whole, events };
}

function response(reply: Reply, id: string, usage: Usage): Encoded {
  const body =
    typeof reply === 'string'
      ? {
          type: 'message',
          role: 'assistant',
          content: [{ type: 'output_text', text: reply, annotations: [] }],
        }
      : { type: 'function_call', call_id: id, name: reply.tool, arguments: JSON.stringify(reply.args) };
  const item = { ...body, id: `item_${id}`, status: 'completed' };
  const total_tokens = usage.input_tokens + usage.output_tokens;
  const whole = {
    id,
    object: 'response',
    status: 'completed',
    model: 'mock',
    output: [item],
    usage: { ...usage, total_tokens },
  };
  const events = [
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: whole },
  ];
  return { whole, events };
}

/** By the last part of the request's path. */
export const ENCODERS: Record<string, typeof response | undefined> = {
  completions: chatCompletion,
  messages: anthropicMessage,
  responses: response,
};
