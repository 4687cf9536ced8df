import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  deflateRawSync,
  inflateRawSync,
} from 'node:zlib';
import type { Episode } from '../../shared/episode.ts';

export type Body = Pick<Episode, 'steps' | 'reply'>;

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

export function packBody({ steps, reply }: Body): Buffer {
  const json = JSON.stringify({ steps, reply });
  if (json.length < LONG) return deflateRawSync(json, { dictionary, level: 1 });
  return Buffer.concat([BROTLI, brotliCompressSync(json, QUICKEST)]);
}

export function unpackBody(packed: Buffer): Body {
  const json =
    packed[0] === BROTLI[0]
      ? brotliDecompressSync(packed.subarray(1))
      : inflateRawSync(packed, { dictionary });
  return JSON.parse(json.toString()) as Body;
}
