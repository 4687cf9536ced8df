import { describe, expect, it } from 'vitest';
import { command, commandJson } from '../../e2e/support/command.ts';
import { logTime, routedDesk } from '../../e2e/support/routing.ts';

describe('reflex', () => {
  it('goes live only once its disagreement is acknowledged', async () => {
    const test = routedDesk();
    await test.remember(60);
    await test.approve();
    const { decision } = await test.turn('log time for Elm', { model: logTime('Elm-Street') });
    const live = ['reflex', 'live', 'task', '--waive-shadow', 'Read it'];
    expect(command(test, ...live)).toMatchObject({ status: 1, stderr: expect.stringContaining('disagree') });
    expect(command(test, 'reflex', 'acknowledge', decision.id).stdout).toBe('Acknowledged.\n');
    expect(commandJson(test, ...live)).toMatchObject({ state: 'live' });
  });

  it('is suspended by a report of a wrong run, and serves again as the withdrawal says', async () => {
    const test = routedDesk();
    await test.goLive();
    await test.turn('log time for Elm');
    expect(command(test, 'reflex', 'wrong', '--reason', 'Elm is a vendor').stdout).toContain(
      'task no longer runs',
    );
    expect(await test.api.routing.reflexes()).toMatchObject([{ state: 'suspended' }]);
    expect(command(test, 'reflex', 'withdraw').stdout).toContain('`reflex-desk reflex live task`');
    expect(commandJson(test, 'reflex', 'live', 'task')).toMatchObject({ state: 'live' });
  });
});
