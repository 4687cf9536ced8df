import { type Command, Option } from 'commander';
import type { Forgetting, Sender } from '../../shared/contract/episodes.ts';
import { Refusal } from '../../shared/reason.ts';
import { forgottenInWords } from '../../shared/forgetting.ts';
import { indexed, moment } from '../command.ts';
import { table } from '../terminal.ts';

interface ForgetOptions {
  session?: string;
  before?: string;
  person?: string;
  pruned?: boolean;
  yes?: boolean;
}

function chosen(ids: string[], { session, before, person, pruned }: ForgetOptions): Forgetting[] {
  return [
    ...(ids.length > 0 ? [{ ids }] : []),
    ...(session ? [{ session_id: session }] : []),
    ...(before ? [{ before }] : []),
    ...(person ? [{ person }] : []),
    ...(pruned ? [{ pruned }] : []),
  ];
}

function keyOf({ platform, sender }: Sender): string {
  return `${platform}:${sender ?? ''}`;
}

function peopleCommand(program: Command): void {
  program
    .command('people')
    .description('list who has spoken to the agent, or mark a sender as yourself')
    .addOption(new Option('--me <platform:sender>', 'this sender is you').conflicts('notMe'))
    .option('--not-me <platform:sender>', 'take that mark away')
    .action(
      indexed<{ me?: string; notMe?: string }>(async ({ api, options: { me, notMe } }) => {
        const key = me ?? notMe;
        if (key !== undefined) {
          const sender = (await api.episodes.senders()).find((row) => !row.shared_chat && keyOf(row) === key);
          if (!sender)
            throw new Refusal('unknown_sender', `No sender is called ${key}. \`people\` lists them.`);
          await api.episodes.markSender({ ...sender, owner: me !== undefined });
        }
        const json = await api.episodes.senders();
        const columns = [
          { title: 'Sender', cell: (row: Sender) => (row.markable ? keyOf(row) : row.platform) },
          { title: 'Name', cell: (row: Sender) => (row.shared_chat ? 'shared chats' : row.name), max: 30 },
          { title: 'Person', cell: (row: Sender) => row.person ?? 'nobody' },
          { title: 'Episodes', cell: (row: Sender) => row.episodes, align: 'right' as const },
        ];
        return { json, text: table(json, columns, 'Nobody has spoken to the agent yet.') };
      }),
    );
}

function forgetCommand(program: Command): void {
  const command = program
    .command('forget [ids...]')
    .description("erase episodes from the desk for good; Hermes's own history is not touched")
    .option('--session <id>', "every episode of one of Hermes's sessions")
    .option('--before <date>', 'every episode before this day (YYYY-MM-DD, UTC)', moment)
    .option('--person <person>', 'every episode of one person, as `people` names them')
    .option('--pruned', 'every episode that Hermes has pruned')
    .option('--yes', 'do it; without this, they are only counted');
  command.action(
    indexed<ForgetOptions, [string[]]>(async ({ api, options }, ids) => {
      const [which, another] = chosen(ids, options);
      if (!which || another)
        return command.error('Give episode ids, or one of --session, --before, --person and --pruned.', {
          exitCode: 2,
        });
      const forgot = await (options.yes ? api.episodes.forget(which) : api.episodes.wouldForget(which));
      const counted = forgottenInWords(forgot);
      const text = options.yes ? `Forgot ${counted}.` : `${counted} would be forgotten. Add --yes to do it.`;
      const kept = forgot.kept.map((what) => `May still quote them: ${what}`);
      return {
        json: { ...forgot, forgotten: options.yes ?? false },
        text: forgot.episodes > 0 ? [text, ...kept].join('\n') : 'No episode matches.',
      };
    }),
  );
}

export function episodesCommands(program: Command): void {
  peopleCommand(program);
  forgetCommand(program);
}
