import type { Command } from 'commander';
import { type JobEdit, restoredInWords } from '../../shared/job-edit.ts';
import { Refusal } from '../../shared/reason.ts';
import { indexed } from '../command.ts';
import { patchOf } from '../patch.ts';
import { readText } from '../text-files.ts';
import { said } from './inbox.ts';

interface EditOptions {
  schedule?: string;
  prompt?: string;
  promptFrom?: string;
  model?: string;
  provider?: string;
  dropSkill?: string[];
}

function editOf({ schedule, prompt, promptFrom, model, provider, dropSkill }: EditOptions): JobEdit {
  if (prompt !== undefined && promptFrom !== undefined)
    throw new Refusal('bad_job', 'Give --prompt or --prompt-from, not both.');
  const text = promptFrom === undefined ? prompt : readText(promptFrom).trimEnd();
  const edit = { schedule, prompt: text, model, provider, drop_skills: dropSkill };
  if (Object.values(edit).every((value) => value === undefined))
    throw new Refusal(
      'no_change',
      'Say what to change: --schedule, --prompt, --model, --provider or --drop-skill.',
    );
  return edit;
}

function proposing(command: Command, edit: (options: EditOptions) => JobEdit): void {
  command.option('--approve', 'also approve it, which writes it at once').action(
    indexed<EditOptions & { approve?: boolean }, [string]>(async ({ api, options }, job) => {
      const proposal = await api.jobEdits.propose({ job, edit: edit(options) });
      const { id, hash, subject, summary } = proposal;
      const { files } = await api.inbox.diff({ id });
      const { findings } = await api.inbox.review({ id });
      const shown = [
        [`${subject}: ${summary}`, ...findings.map(({ detail }) => `check: ${detail}`)].join('\n'),
        ...files.map((file) => patchOf(file).trimEnd()),
      ].join('\n\n');
      return options.approve
        ? said(await api.inbox.approve({ id, expect: hash }), `${shown}\n\nWritten, as proposal ${id}.`)
        : said(proposal, `${shown}\n\nNothing is written until you run \`reflex-desk approve ${id}\`.`);
    }),
  );
}

export function jobEditCommands(program: Command): void {
  const job = program.command('job').description('propose a change to a cron job, given by its id or name');
  proposing(job.command('pause <job>').description('propose to pause it'), () => ({ paused: true }));
  proposing(job.command('resume <job>').description('propose to resume it'), () => ({ paused: false }));
  proposing(
    job
      .command('edit <job>')
      .description('propose a new schedule, prompt or model, or to drop a skill')
      .option(
        '--schedule <when>',
        '"every 30m", "weekdays at 9am", five cron fields, "in 2h" or "2030-02-03 14:00"',
      )
      .option('--prompt <text>', 'the new prompt')
      .option('--prompt-from <file>', 'a file that holds the new prompt')
      .option('--model <name>', 'the model; "" follows config.yaml')
      .option('--provider <name>', 'the provider; "" follows config.yaml')
      .option('--drop-skill <name>', 'stop loading this skill (repeatable)', (name, names?: string[]) => [
        ...(names ?? []),
        name,
      ]),
    editOf,
  );
  job
    .command('restore')
    .description('set a damaged jobs.json aside, and write the jobs as they were last seen')
    .action(
      indexed(async ({ api }) => {
        const restored = await api.jobEdits.restore();
        return { json: restored, text: restoredInWords(restored) };
      }),
    );
}
