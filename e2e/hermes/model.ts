import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Body, ENCODERS, type Message, type Reply, readMessages } from './wire.ts';

export interface ModelRequest {
  /** `review` and `side` (titles, smart approvals, plain completions) are Hermes's own calls. */
  kind: 'turn' | 'review' | 'side';
  /** The body as it arrived. */
  raw: string;
  messages: Message[];
  /** The latest user message. */
  asked: string;
  /** The tool results since that message. */
  results: string[];
  tools: string[];
  /** Sent and received, at four characters each. */
  tokens: number;
}

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface Model {
  url: string;
  /** Every completion request so far. */
  requests: ModelRequest[];
  /** May be replaced between turns. */
  script: Script;
  /** Some providers do not say how many tokens a reply took. */
  hidesUsage?: boolean;
  /** While it is down, it answers every request with 500. */
  down?: boolean;
  /** While it refuses the key, it answers every request with 401. */
  refusesKey?: boolean;
  close(): void;
}

export const MODEL_ANSWER = 'The model answered.';

export const shell = (command: string): Reply => ({ tool: 'terminal', args: { command } });

/** A model that answers a request fitting a pattern with that plan's replies, one for each tool result so far. */
export function follows(plans: [RegExp, (found: string[], results: string[]) => Reply[]][]): Script {
  return ({ kind, asked, results }) => {
    for (const [pattern, plan] of kind === 'turn' ? plans : []) {
      const found = pattern.exec(asked);
      if (found) return plan(found, results)[results.length] ?? MODEL_ANSWER;
    }
    return MODEL_ANSWER;
  };
}

const tokensIn = (sent: string): number => Math.ceil(sent.length / 4);

function readRequest(raw: string, body: Body): ModelRequest {
  const messages = readMessages(body);
  const last = messages.findLastIndex(({ role }) => role === 'user');
  const asked = messages[last]?.text ?? '';
  const results = messages
    .slice(last + 1)
    .flatMap((message) => (message.role === 'tool' ? [message.text] : []));
  const tools = (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name ?? '');
  const kind = asked.startsWith('Review the conversation above')
    ? 'review'
    : tools.length > 0
      ? 'turn'
      : 'side';
  return { kind, raw, messages, asked, results, tools, tokens: tokensIn(raw) };
}

async function answer(model: Model, incoming: IncomingMessage, out: ServerResponse): Promise<void> {
  const encode = ENCODERS[incoming.url?.split('?')[0]?.split('/').at(-1) ?? ''];
  const raw = await text(incoming);
  if (incoming.method !== 'POST' || !encode) return void out.writeHead(404).end('{}');
  const body = JSON.parse(raw) as Body;
  const request = readRequest(raw, body);
  model.requests.push(request);
  if (model.down) return void out.writeHead(500).end('{"error": {"message": "The provider is down."}}');
  if (model.refusesKey) return void out.writeHead(401).end('{"error": {"message": "The key has expired."}}');
  const reply = await model.script(request);
  const usage = { input_tokens: request.tokens, output_tokens: tokensIn(JSON.stringify(reply)) };
  request.tokens += usage.output_tokens;
  // The same request gets the same id, so that two conversations can be compared byte for byte.
  const id = `call_${createHash('sha256').update(raw).digest('hex').slice(0, 12)}`;
  const { whole, events } = encode(
    reply,
    id,
    model.hidesUsage ? { input_tokens: 0, output_tokens: 0 } : usage,
  );
  if (!body.stream)
    return void out.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
  const frames = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  out.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
}

/** A scripted model on loopback that speaks all three API modes. A script that throws gives a provider error. */
export async function startModel(script: Script = () => MODEL_ANSWER): Promise<Model> {
  const server = createServer((incoming, out) => {
    answer(model, incoming, out).catch((error: unknown) => {
      out.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model: Model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    script,
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
