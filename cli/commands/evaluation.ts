import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { Client } from '../../engine/api/client.ts';
import { requireSuite } from '../../engine/evaluation/suites/parse.ts';
import { waitingItems } from '../../engine/review/items.ts';
import { newSkillsOf } from '../../engine/review/suites.ts';
import type { Desk } from '../../engine/store/desk.ts';
import { skillsCalled } from '../../engine/versions/subjects.ts';
import { Refusal } from '../../shared/reason.ts';
import { FIRST_SUITE } from '../../shared/suite.ts';
import { plural } from '../../shared/words.ts';
import { indexed, type CommandOutput } from '../command.ts';
import { printable } from '../terminal.ts';
import { readText, writeText } from '../text-files.ts';
import { taskCommands } from './tasks.ts';

interface SuiteOptions {
  suggest?: boolean;
  add?: string;
  from?: string;
  save?: boolean;
  removeGone?: boolean;
}

const shown = (text: string): string => text.replaceAll('\r\n', '\n').trimEnd();

/** Null unless `name` is the id of a proposal that would create a skill, or that skill's name. */
async function suiteOfNewSkill(
  api: Client,
  desk: Desk,
  name: string,
  { from, save }: SuiteOptions,
): Promise<CommandOutput | null> {
  const creating = waitingItems(desk).filter((item) => newSkillsOf(item).length > 0);
  const named = skillsCalled(desk, name).length > 0 ? [] : creating.filter(({ subject }) => subject === name);
  const id = creating.find((item) => item.id === name)?.id ?? (named.length === 1 ? named[0]?.id : undefined);
  const file = id && (await api.evaluation.ofProposal({ id })).first_suite;
  if (!file) return null;
  if (save && !from && file.state === 'none')
    throw new Refusal('no_suite', `Proposal ${id} brings no suite. Give one with --from FILE.`);
  const text = from ? readText(from) : file.text;
  const parsed = requireSuite(text, from ?? file.path);
  if (save) await api.evaluation.approveFirstSuite({ id, text });
  const approved = `Approved ${file.path}: ${plural(parsed.cases.length, 'case')}. Next: \`reflex-desk evaluate ${id}\`.`;
  return { json: { path: file.path, ...parsed, saved: save === true }, text: save ? approved : shown(text) };
}

const suite = indexed<SuiteOptions, [string]>(
  async ({ api, desk, options: { suggest, add, from, save, removeGone } }, skill) => {
    if (removeGone) {
      const removed = await api.evaluation.removeGoneCases({ skill });
      const names = removed.map((name) => JSON.stringify(name)).join(', ');
      return {
        json: { removed },
        text: names
          ? `Removed ${names}. \`reflex-desk suite ${skill} --suggest\` drafts cases from what Hermes still has.`
          : 'No case is from a session that is gone.',
      };
    }
    const ofNewSkill = await suiteOfNewSkill(api, desk, skill, { from, save });
    if (ofNewSkill) return ofNewSkill;
    const files = await api.evaluation.suites({ skill });
    if (!suggest && !add && !from)
      return {
        json: files,
        text:
          files.map(({ path, text }) => `# ${path}\n${shown(text)}`).join('\n\n') ||
          `${skill} has no suite. Draft one with --suggest.`,
      };
    const file = from
      ? { path: FIRST_SUITE, base: null, ...files[0], text: readText(from) }
      : await api.evaluation.draftSuite({ skill, episode_id: add });
    const parsed = requireSuite(file.text, from ?? file.path);
    if (save) await api.evaluation.saveSuite({ skill, ...file });
    return {
      json: { path: file.path, ...parsed, saved: save === true },
      text: save ? `Saved ${file.path}: ${plural(parsed.cases.length, 'case')}.` : shown(file.text),
    };
  },
);

const importFolder = indexed<{ skill?: string }, [string]>(async ({ api, options }, folder) => {
  const read = (name: string): string => readText(join(folder, name));
  const proposal = await api.evaluation.importEvolved({
    baseline: read('baseline_skill.md'),
    evolved: read('evolved_skill.md'),
    metrics: read('metrics.json'),
    skill: options.skill,
  });
  return {
    json: proposal,
    text: `Proposal ${proposal.id} for ${proposal.subject} is ${proposal.state}. Its scores are claims: run \`reflex-desk evaluate ${proposal.id}\`.`,
  };
});

const exportPatch = indexed<{ out?: string }, [string]>(async ({ api, options: { out, json } }, id) => {
  const patch = await api.evaluation.patch({ id });
  if (out) writeText(out, patch.text);
  else if (!json && printable(patch.text) !== patch.text)
    throw new Refusal(
      'unprintable',
      'This patch holds control characters, such as Windows line endings. Write it with --out FILE.',
    );
  return { json: patch, text: out ? `Wrote ${out}.` : patch.text.slice(0, -1) };
});

export function evaluationCommands(program: Command): void {
  taskCommands(program);
  program
    .command('suite <skill>')
    .description(
      "print a skill's approved suite, or draft cases from its history; for a new skill, give its proposal's id",
    )
    .option('--suggest', 'add the cases that history suggests')
    .option('--add <episode>', 'add an episode as a case')
    .option('--from <file>', 'check this file, to take the place of the suite')
    .option('--save', "write the result in the skill's folder")
    .addOption(
      new Option('--remove-gone', 'remove the cases whose sessions Hermes has deleted or pruned').conflicts([
        'suggest',
        'add',
        'from',
      ]),
    )
    .action(suite);
  program
    .command('import <folder>')
    .description('make a proposal of an output folder of hermes-agent-self-evolution')
    .option('--skill <name>', 'the skill that it is for, if not the one that it names')
    .action(importFolder);
  program
    .command('patch <id>')
    .description('print a proposal as a git patch, with its figures')
    .option('--out <file>', 'write it there, byte for byte')
    .action(exportPatch);
}
