import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cueFinder } from './cues.ts';

test('every cue in a text is found, in either case and however they overlap', () => {
  const unit = fc.constantFrom(...Array.from('aA!-mшШ'));
  const cues = fc.uniqueArray(fc.string({ unit, minLength: 3, maxLength: 7 }), { maxLength: 20 });
  const pieces = fc.array(fc.oneof(unit, fc.nat()), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(cues, pieces, (all, chosen) => {
      const text = chosen.map((each) => (typeof each === 'string' ? each : all[each % all.length])).join('');
      const expected = Array.from(text).flatMap((_, at) =>
        all.filter((cue) => text.toLowerCase().startsWith(cue.toLowerCase(), at)).map((cue) => ({ cue, at })),
      );
      expect(cueFinder(all)(text)).toEqual(expected);
    }),
  );
});

test('a cue is found once wherever it stands in a long text', () => {
  const find = cueFinder(['key', 'ошибка']);
  for (let at = 16_370; at < 16_395; at++)
    for (const cue of ['key', 'ошибка'])
      expect(find(`${'.'.repeat(at)}${cue.toUpperCase()}${'.'.repeat(at % 3)}`)).toEqual([{ cue, at }]);
});
