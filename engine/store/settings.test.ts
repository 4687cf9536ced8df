import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { openDesk } from './desk.ts';
import { defineSettings } from './settings.ts';

const lamp = defineSettings('lamp', z.object({ on: z.boolean().default(false) }));

test("a change from another connection is read at once, and stays out of another home's settings", () => {
  const [{ desk }, { desk: elsewhere }] = [testDesk(), testDesk()];
  const other = openDesk(desk.dataDir, desk.home, desk.now);
  onTestFinished(() => other.store.close());
  expect(lamp.read(desk)).toEqual({ on: false });

  lamp.change(other, OPERATOR, { on: true });

  expect([desk, elsewhere, desk].map((each) => lamp.read(each).on)).toEqual([true, false, true]);
});

test('a change that is rolled back is forgotten', () => {
  const { desk } = testDesk();
  const changeAndFail = () => {
    lamp.change(desk, OPERATOR, { on: true });
    expect(lamp.read(desk)).toEqual({ on: true });
    throw new Error('no');
  };

  expect(() => desk.store.transaction('desk', changeAndFail)).toThrow(/^no$/);

  expect(lamp.read(desk)).toEqual({ on: false });
});
