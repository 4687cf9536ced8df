import type { MessageStatus } from '../../../shared/contract/messages.ts';
import { listTargets } from '../../hermes/send.ts';
import { senderFor, sendTest, switchMessages } from '../../jobs/messages/send.ts';
import { messageSettings, readOutbox } from '../../jobs/messages/settings.ts';
import { pluginStatus } from '../../routing/plugin/install.ts';
import type { Desk } from '../../store/desk.ts';
import { procedures } from '../procedure.ts';

function statusOf(desk: Desk): MessageStatus {
  const { last_sent_at, failure } = readOutbox(desk);
  const { installed, enabled, up_to_date } = pluginStatus(desk);
  const through_gateway = installed && enabled && up_to_date;
  return { ...messageSettings.read(desk), last_sent_at, failure, through_gateway };
}

const { messages: on } = procedures;

export const messages = on.router({
  status: on.status.handler(({ context }) => statusOf(context.desk)),
  targets: on.targets.handler(({ context }) => listTargets(senderFor(context.desk))),
  change: on.change.handler(async ({ context: { desk, actor, session }, input }) => {
    if (input.on) await session.refresh();
    switchMessages(desk, actor, input);
    return statusOf(desk);
  }),
  test: on.test.handler(async ({ context: { desk, actor }, input }) => ({
    target: await sendTest(desk, actor, input.target),
  })),
});
