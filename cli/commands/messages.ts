import { Argument, type Command } from 'commander';
import type { MessageStatus } from '../../shared/contract/messages.ts';
import { immediate } from '../command.ts';

const ACTIONS = ['on', 'off', 'test', 'targets'] as const;

function statusText({ on, target, last_sent_at, failure, through_gateway }: MessageStatus): string {
  if (!on) return 'Messages are off. `reflex-desk messages on TARGET` switches them on.';
  return [
    `A message goes to ${target} when an incident opens or ends.`,
    through_gateway
      ? 'It is sent while the app or Hermes’s gateway runs.'
      : 'It is sent only while the app runs. For the gateway to send it too, run `reflex-desk plugin install` and restart the gateway.',
    ...(last_sent_at ? [`The last was sent at ${last_sent_at}.`] : []),
    ...(failure ? [`One could not be sent (${failure.error}). The next try is at ${failure.retry_at}.`] : []),
  ].join('\n');
}

export function messagesCommand(program: Command): void {
  program
    .command('messages')
    .description('be told through `hermes send` when an incident opens or ends')
    .addArgument(new Argument('[action]').choices(ACTIONS))
    .argument('[target]', 'a platform, or platform:chat (default: the last one)')
    .action(
      immediate<object, [(typeof ACTIONS)[number] | undefined, string | undefined]>(
        async ({ api }, action, target) => {
          if (action === 'targets') {
            const targets = await api.messages.targets();
            const lines = targets.map((each) => `${each.target}  (${each.label})`);
            return {
              json: targets,
              text: lines.join('\n') || 'Hermes knows no chat yet. Run its gateway once.',
            };
          }
          if (action === 'test') {
            const sent = await api.messages.test({ target });
            return { json: sent, text: `Sent a test message to ${sent.target}.` };
          }
          const status = await (action
            ? api.messages.change({ on: action === 'on', target })
            : api.messages.status());
          return { json: status, text: statusText(status) };
        },
      ),
    );
}
