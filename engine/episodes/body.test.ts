import { brotliCompressSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Step } from '../../shared/episode.ts';
import { packBody, unpackBody } from './body.ts';

const step = (fields: Record<string, unknown> | null): Step => ({
  call_id: 'call_1',
  tool: 'terminal',
  args: { command: 'ls' },
  exact: true,
  round: 0,
  said: '',
  result: { fields, text: '', exact: true },
  duration_ms: null,
});

test('a body comes back as it was, whatever its texts hold and however long they are', () => {
  const unit = fc.constantFrom('a', '\0', '\n', '"', 'é', '日', '😀', '\ud83d', '\ufeff');
  const text = fc.tuple(fc.string({ unit, maxLength: 6 }), fc.nat(400)).map(([piece, n]) => piece.repeat(n));
  const fields = fc.record(
    { output: text, content: fc.oneof(text, fc.nat()), error: text },
    { requiredKeys: [] },
  );
  const steps = fc.array(fc.option(fields).map(step), { maxLength: 4 });
  fc.assert(
    fc.property(steps, fc.option(text), (each, reply) => {
      const inputs = reply === null ? [] : [{ name: 'script', output: reply, failed: false, exact: true }];
      const body = { steps: each, reply, inputs, notices: [] };
      const json = JSON.stringify(body);
      expect(JSON.stringify(unpackBody(packBody(body)))).toBe(json);
      expect(JSON.stringify(body)).toBe(json);
    }),
  );
});

test('a body that is all JSON is read too', () => {
  const body = { steps: [step({ output: 'a\0'.repeat(2000) })], reply: 'Done.' };
  expect(unpackBody(Buffer.concat([Buffer.of(0b111), brotliCompressSync(JSON.stringify(body))]))).toEqual({
    ...body,
    inputs: [],
    notices: [],
  });
});

test('bodies packed one after another stay whole', () => {
  const bodies = [10, 3000, 400_000, 50, 90_000, 2500].map((length) => ({
    steps: [step({ output: Array.from({ length: length / 5 }, (_, n) => `é${(n * n) % 9973}`).join('') })],
    reply: '日'.repeat(length),
    inputs: [],
    notices: [],
  }));
  expect(bodies.map(packBody).map(unpackBody)).toEqual(bodies);
});
