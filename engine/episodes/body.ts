import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Episode } from '../../shared/episode.ts';

export type Body = Pick<Episode, 'steps' | 'reply'>;

// Stored bodies cannot be read without these exact bytes. Most bodies are too short to compress well alone.
const dictionary = Buffer.from(
  '"tool":"skill_view","args":{"name":"{"success":true,"name":"/SKILL.md","skill_dir":"/.hermes/skills/' +
    '"tool":"read_file","args":{"path":"{"content":"1|","total_lines":"file_size":,"truncated":false,"is_binary":false,"is_image":false}' +
    '{"steps":[{"call_id":"call_","tool":"terminal","args":{"command":""},"exact":true,"round":0,"said":"",' +
    '"result":{"fields":{"output":"","exit_code":0,"error":null},"text":"","exact":true},"duration_ms":}],"reply":"',
);

export function packBody({ steps, reply }: Body): Buffer {
  return deflateRawSync(JSON.stringify({ steps, reply }), { dictionary, level: 1 });
}

export function unpackBody(packed: Buffer): Body {
  return JSON.parse(inflateRawSync(packed, { dictionary }).toString()) as Body;
}
