import { describe, expect, it } from 'vitest';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf } from '../../../../e2e/support/mining.ts';

const UNITS = ['nginx', 'redis', 'caddy'];
const restart = (unit: string) => sh(`systemctl restart ${unit}`);
const bounces = () => UNITS.map((unit) => episode(`bounce ${unit}`, [restart(unit)]));

describe('a phrasing', () => {
  const learned = (request: string, position: number) =>
    draftsOf([...bounces(), episode(request, [restart('exim')], { position })])[0]?.file.when.requests
      .length === 2;

  it.each(['I meant exim', 'use exim', 'exim next', 'sounds good, take exim'])(
    'is not learned from "%s" in mid-conversation',
    (request) => expect(learned(request, 2)).toBe(false),
  );

  it('is not learned from a follow-up that opens a session', () => {
    expect(learned('same for exim', 0)).toBe(false);
  });

  it.each(['restart exim', 'give exim a kick'])('is learned from "%s" in mid-conversation', (request) =>
    expect(learned(request, 2)).toBe(true),
  );
});
