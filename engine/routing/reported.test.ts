import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { routedDesk } from '../../e2e/support/routing.ts';

async function afterARun() {
  const desk = routedDesk();
  await desk.goLive(100);
  await desk.turn('log time for Acme');
  const report = () => desk.api.routing.reportWrong({ reason: 'Acme is a vendor' });
  const editScript = async () => {
    appendFileSync(join(desk.work, 'log.sh'), '# edited\n');
    await desk.api.app.refresh();
  };
  const reasonFor = async (text: string) => (await desk.turn(text)).decision.reasons[0]?.code;
  return { ...desk, report, editScript, reasonFor };
}

describe('a request that was reported as wrong', () => {
  it('stays blocked however it is worded, and in a version that does the same', async () => {
    const { api, report, reasonFor, approve } = await afterARun();
    await report();
    await api.routing.move({ name: 'task', state: 'live' });
    for (const text of [
      'Log time for Acme.',
      'please log  time for Acme, thanks',
      'reflex task client="ACME"',
    ])
      expect(await reasonFor(text), text).toBe('reported_wrong');
    expect(await reasonFor('log time for Birch')).toBe('matched');

    await approve(undefined, { description: 'Only its description is new.' });
    await api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
    expect(await reasonFor('log time for Acme')).toBe('reported_wrong');
  });

  it('is served again once a supervised run has got it right, in any wording', async () => {
    const { api, report, reasonFor, turn } = await afterARun();
    await report();
    await api.routing.move({ name: 'task', state: 'supervised' });
    const { decision } = await turn('Please log time for Acme');
    await api.outcomes.verdict({ id: decision.episode_id ?? '', outcome: 'success' });
    await api.app.refresh();
    await api.routing.move({ name: 'task', state: 'live' });
    expect(await reasonFor('log time for Acme')).toBe('matched');
  });

  it.each(['before', 'after'])(
    'keeps the reflex suspended when a script that changed %s it is approved',
    async (when) => {
      const { api, report, editScript } = await afterARun();
      for (const act of when === 'before' ? [editScript, report] : [report, editScript]) await act();
      await api.app.refresh();
      const offer = (await api.inbox.list({})).find(({ form }) => form === 'reapprove');
      const { evidence } = await api.inbox.review({ id: offer?.id ?? '' });
      expect(evidence.notes.map(({ detail }) => detail).join(' ')).toMatch(
        /Acme is a vendor.*log\.sh changed.*stays suspended/,
      );

      await api.inbox.approve({ id: offer?.id ?? '' });
      expect(await api.routing.reflex({ name: 'task' })).toMatchObject({
        state: 'suspended',
        state_reason: expect.stringContaining('Acme is a vendor'),
        to_reapprove: null,
      });
    },
  );

  it('no longer holds back a re-approval once the operator has put the reflex back', async () => {
    const { api, report, editScript } = await afterARun();
    await report();
    await api.routing.move({ name: 'task', state: 'live' });
    await editScript();
    const { to_reapprove } = await api.routing.reflex({ name: 'task' });
    expect(await api.routing.reapprove({ name: 'task', hash: to_reapprove?.hash ?? '' })).toMatchObject({
      state: 'live',
    });
  });
});
