import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  deflateRawSync,
  inflateRawSync,
} from 'node:zlib';
import type { Episode } from '../../shared/episode.ts';
import { exactText } from '../text/decode.ts';

export type Body = Pick<Episode, 'steps' | 'reply' | 'inputs' | 'notices'>;

// Stored bodies cannot be read without these exact bytes. Most bodies are too short to compress well alone.
const dictionary = Buffer.from(
  '"tool":"skill_view","args":{"name":"{"success":true,"name":"/SKILL.md","skill_dir":"/.hermes/skills/' +
    '"tool":"read_file","args":{"path":"{"content":"1|","total_lines":"file_size":,"truncated":false,"is_binary":false,"is_image":false}' +
    '{"steps":[{"call_id":"call_","tool":"terminal","args":{"command":""},"exact":true,"round":0,"said":"",' +
    '"result":{"fields":{"output":"","exit_code":0,"error":null},"text":"","exact":true},"duration_ms":}],"reply":"',
);

/** From this length the dictionary adds little, and Brotli at its quickest takes half the time. */
const LONG = 2000;
/** Marks a body as Brotli. No deflate stream begins so: its block type is the reserved one. */
const BROTLI = Buffer.of(0b111);
const QUICKEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

/**
 * Escaping text as JSON takes about as long as compressing it, so results' long texts follow the JSON as plain UTF-8,
 * after a zero byte. `apart` has the step, the field and the length in bytes of each.
 */
interface Stored extends Pick<Body, 'steps' | 'reply'>, Partial<Pick<Body, 'inputs' | 'notices'>> {
  apart?: [step: number, field: string, bytes: number][];
}
const SHORTEST_APART = 200;

function standsApart(value: unknown): value is string {
  return typeof value === 'string' && value.length >= SHORTEST_APART && value.isWellFormed();
}

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

function bytesOf({ steps, reply, inputs, notices }: Body): Buffer {
  const [apart, texts]: [NonNullable<Stored['apart']>, string[]] = [[], []];
  const bare = steps.map((step, n) => {
    const { result } = step;
    if (!result?.fields) return step;
    let { fields } = result;
    for (const field of ['output', 'content']) {
      const text = fields[field];
      if (!standsApart(text)) continue;
      apart.push([n, field, Buffer.byteLength(text)]);
      texts.push(text);
      fields = { ...fields };
      fields[field] = '';
    }
    return fields === result.fields ? step : { ...step, result: { ...result, fields } };
  });
  const json = JSON.stringify({
    steps: bare,
    reply,
    apart: unlessEmpty(apart),
    inputs: unlessEmpty(inputs),
    notices: unlessEmpty(notices),
  } satisfies Stored);
  return Buffer.from(texts.length > 0 ? `${json}\0${texts.join('')}` : json);
}

function bodyOf(bytes: Buffer): Body {
  let at = bytes.indexOf(0) + 1;
  const {
    steps,
    reply,
    apart = [],
    inputs = [],
    notices = [],
  } = JSON.parse(exactText(bytes.subarray(0, at ? at - 1 : undefined))) as Stored;
  for (const [step, field, length] of apart) {
    const fields = steps[step]?.result?.fields;
    if (fields) fields[field] = exactText(bytes.subarray(at, at + length));
    at += length;
  }
  return { steps, reply, inputs, notices };
}

export function packBody(body: Body): Buffer {
  const bytes = bytesOf(body);
  if (bytes.length < LONG) return deflateRawSync(bytes, { dictionary, level: 1 });
  return Buffer.concat([BROTLI, brotliCompressSync(bytes, QUICKEST)]);
}

export function unpackBody(packed: Buffer): Body {
  return bodyOf(
    packed[0] === BROTLI[0]
      ? brotliDecompressSync(packed.subarray(1))
      : inflateRawSync(packed, { dictionary }),
  );
}
