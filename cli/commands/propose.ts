import type { Command } from 'commander';
import { SKILL_FILE } from '../../engine/hermes/skills.ts';
import { indexed } from '../command.ts';
import { readText } from '../text-files.ts';
import { said } from './inbox.ts';

export function proposeCommands(program: Command): void {
  type From = { from: string; path?: string };
  program
    .command('propose <name>')
    .description('propose new text for a skill, a reflex or a memory file')
    .requiredOption('--from <file>', 'the new text')
    .option('--path <path>', "which of a skill's files", SKILL_FILE)
    .action(
      indexed<Required<From>, [string]>(async ({ api, options }, subject) =>
        said(
          await api.inbox.startEdit({
            subject,
            files: { [options.path]: readText(options.from, { exact: true }) },
          }),
        ),
      ),
    );
  program
    .command('edit <id>')
    .description('replace one file of a proposal')
    .requiredOption('--from <file>', 'the new text')
    .option('--path <path>', 'which file, as `diff` names it (default: the first)')
    .action(
      indexed<From, [string]>(async ({ api, options }, id) => {
        const path = options.path ?? (await api.inbox.review({ id })).files[0]?.path ?? SKILL_FILE;
        return said(await api.inbox.edit({ id, files: { [path]: readText(options.from, { exact: true }) } }));
      }),
    );
  program
    .command('recover <skill>')
    .description('propose an earlier SKILL.md that a transcript holds whole')
    .action(indexed<object, [string]>(async ({ api }, skill) => said(await api.inbox.recover({ skill }))));
}
