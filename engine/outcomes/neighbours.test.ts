import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { outcomeOf } from './outcomes.ts';

const turn = [user('total the receipts'), ...ran('./total', '310', 'call_total'), reply('It is 310.')];
const summary = user('[CONTEXT COMPACTION] Receipts.\n--- END OF CONTEXT SUMMARY ---');
const correction = [user("that's the wrong month"), reply('Which month?')];

test.each(['in place', 'compression', 'branched'])(
  'a correction reaches the turn before it when the session went on by: %s',
  async (way) => {
    const { hermes, api, desk, read } = writtenHome();
    hermes.session('first', turn);
    await api.app.refresh();
    const [total] = read();
    expect(outcomeOf(desk, total?.id ?? '')?.outcome).toBe('success');

    const next = way === 'in place' ? 'first' : 'second';
    if (way === 'in place') hermes.db.exec('UPDATE messages SET active = 0, compacted = 1');
    else {
      hermes.db.prepare('UPDATE sessions SET ended_at = ?, end_reason = ?').run(hermes.clock, way);
      const model_config = way === 'branched' ? '{"_branched_from": "first"}' : null;
      hermes.session(next, [], { parent_session_id: 'first', model_config });
    }
    hermes.append(next, way === 'branched' ? turn : [summary, ...turn], 0.001);
    hermes.append(next, correction);
    await api.app.refresh();

    expect(read()).toHaveLength(2);
    expect(outcomeOf(desk, total?.id ?? '')?.outcome).toBe('failure');
  },
);
