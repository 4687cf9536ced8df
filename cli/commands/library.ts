import type { Command } from 'commander';
import type { Client } from '../../engine/api/client.ts';
import {
  type DuplicateGroup,
  type Library,
  LibraryAction,
  type LibrarySkill,
  SkillSource,
} from '../../shared/library.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { dayOf } from '../../shared/time.ts';
import { percent, plural } from '../../shared/words.ts';
import { type CommandOutput, indexed } from '../command.ts';
import { type TextColumn, table } from '../terminal.ts';

interface Filter {
  unused?: boolean;
  source?: SkillSource;
}

const COLUMNS: TextColumn<LibrarySkill>[] = [
  { title: 'Skill', cell: (skill) => skill.name, max: 40 },
  { title: 'Source', cell: (skill) => skill.source },
  { title: 'Tokens', cell: (skill) => skill.prompt_tokens, align: 'right' },
  { title: 'Last used', cell: (skill) => (skill.last_used_at ? dayOf(skill.last_used_at) : 'never') },
  {
    title: 'Notes',
    cell: ({ disabled, single_file, jobs }) =>
      [disabled && 'disabled', single_file && 'single file', ...jobs.map(({ name }) => `needed by ${name}`)]
        .filter(Boolean)
        .join(', '),
    max: 60,
  },
];

function filtered(skills: LibrarySkill[], { unused, source }: Filter): LibrarySkill[] {
  return skills.filter((skill) => (!unused || skill.unused) && (!source || skill.source === source));
}

function libraryText(library: Library, groups: DuplicateGroup[]): string {
  const { installed, unused, prompt_tokens, unused_prompt_tokens, warnings, skills } = library;
  const cost = `Hermes's index of ${plural(installed, 'skill')} adds about ${plural(prompt_tokens, 'token')} to every prompt.`;
  const share = ` Unused: ${plural(unused, 'skill')}, ${plural(unused_prompt_tokens, 'token')} (${percent(unused_prompt_tokens / (prompt_tokens || 1))}).`;
  const alike = groups.map((group) =>
    group.map(({ name, likeness }, at) => (at === 0 ? name : `${name} (${percent(likeness)})`)).join(', '),
  );
  const listed = (title: string, lines: string[]) => lines.length > 0 && [title, ...lines].join('\n  ');
  return [
    table(skills, COLUMNS, installed > 0 ? 'No skill fits.' : 'This home has no skills.'),
    installed > 0 && cost + (unused > 0 ? share : ''),
    listed('Near-duplicates (merge them with: reflex-desk skills merge INTO SKILL...)', alike),
    listed(
      'Warnings',
      warnings.map(({ message }) => message),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function proposed(api: Client, made: { proposal: Proposal; notes: string[] }): Promise<CommandOutput> {
  const { proposal, notes } = made;
  const { findings } = await api.inbox.review({ id: proposal.id });
  const warnings = findings.map(({ detail }) => detail);
  const lines = [
    `${proposal.summary}: it waits in the inbox.`,
    ...notes,
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Read it with \`reflex-desk diff ${proposal.id}\`, and apply it with \`reflex-desk approve ${proposal.id}\`.`,
  ];
  return { json: { ...proposal, notes, warnings }, text: lines.join('\n') };
}

function withFilter(command: Command): Command {
  return command
    .option('--unused', 'the skills that were never used, and that no job needs')
    .addOption(
      command.createOption('--source <source>', 'the skills from there').choices(SkillSource.options),
    );
}

export function libraryCommands(program: Command): void {
  const skills = program
    .command('skills')
    .description('see what the skills cost, and archive, disable or merge them');
  withFilter(skills.command('list', { isDefault: true }))
    .description('list the installed skills, their near-duplicates and what is wrong among them')
    .action(
      indexed<Filter>(async ({ api, options }) => {
        const [all, duplicates] = [await api.library.list(), await api.library.duplicates()];
        const library = { ...all, skills: filtered(all.skills, options) };
        return { json: { ...library, duplicates }, text: libraryText(library, duplicates) };
      }),
    );
  for (const action of LibraryAction.options)
    withFilter(skills.command(`${action} [skills...]`))
      .description(`propose to ${action} skills, as one change`)
      .hook('preAction', (command) => {
        const { unused, source } = command.opts<Filter>();
        if (!!(unused ?? source) === command.args.length > 0)
          command.error('error: either name the skills, or choose them with --unused or --source.');
      })
      .action(
        indexed<Filter, [string[]]>(async ({ api, options }, names) => {
          const chosen =
            names.length === 0
              ? filtered((await api.library.list()).skills, options).map(({ id }) => id)
              : names;
          if (chosen.length === 0)
            throw new Refusal('no_change', `No skill fits, so there is nothing to ${action}.`);
          return proposed(api, await api.library.propose({ action, skills: chosen }));
        }),
      );
  skills
    .command('merge <into> <skills...>')
    .description('propose that one skill absorbs others, which are archived')
    .action(
      indexed<object, [string, string[]]>(async ({ api }, into, names) =>
        proposed(api, await api.library.merge({ into, skills: names })),
      ),
    );
}
