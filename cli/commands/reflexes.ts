import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { createPatch, OMIT_HEADERS } from 'diff';
import { requireReflex } from '../../engine/reflexes/program/file/parse.ts';
import { fileText } from '../../engine/text/decode.ts';
import type {
  DryRun,
  DryRunRequest,
  DryRunStep,
  ScriptExport,
  ReflexSource,
} from '../../shared/contract/reflexes.ts';
import { callText, EFFECT_LABELS, effectKinds } from '../../shared/reflex/wording.ts';
import { indexed } from '../command.ts';

const indented = (text: string): string => text.trimEnd().replace(/^/gm, '   ');

function sourceOf(id: string): ReflexSource {
  if (!/\.ya?ml$/i.test(id) || !existsSync(id)) return { id };
  const yaml = fileText(id, { exact: true });
  requireReflex(yaml, id);
  return { yaml };
}

function stepText(step: DryRunStep, index: number): string {
  const effects = effectKinds(step.effects).map((kind) => EFFECT_LABELS[kind]);
  const details = [
    step.note && `${step.ran ? '' : 'Not run. '}${step.note}`,
    step.output.replace(/^(?=[^])/gm, '| '),
    ...step.checks.map(({ check, passed }) => `${passed ? 'ok    ' : 'FAILED'} ${check}`),
  ];
  const title = `${index + 1}. ${callText(step)}${effects.length > 0 ? `  (${effects.join(', ')})` : ''}`;
  return [title, ...details.flatMap((detail) => (detail ? [indented(detail)] : []))].join('\n');
}

function changeText({ kind, path, before, after, note }: DryRun['changes'][number]): string {
  const patch = createPatch(path, before ?? '', after ?? '', '', '', {
    context: 1,
    headerOptions: OMIT_HEADERS,
  });
  return `${kind} ${path}${note ? ` (${note})` : ''}${patch.trim() ? `\n${indented(patch)}` : ''}`;
}

function dryRunText(run: DryRun): string {
  const outcome = run.sandbox
    ? [
        run.changes.length > 0
          ? `It would change:\n${run.changes.map(changeText).join('\n')}`
          : 'It would change no file.',
        run.ok &&
          (run.answer === null
            ? 'The model would go on from these results.'
            : `Answer:\n${indented(run.answer)}`),
      ]
    : [run.ok && 'Nothing was run. Add --run to try the steps in a sandbox.'];
  const slots = Object.entries(run.slots).map(([name, value]) => `${name}: ${value}`);
  return [slots.join('\n'), run.steps.map(stepText).join('\n'), ...outcome, ...run.notes]
    .filter(Boolean)
    .join('\n\n');
}

export function reflexesCommands(program: Command): void {
  program
    .command('dry-run <id>')
    .description(
      "show a reflex's plan for a request, and try it in a sandbox (id: a proposal, a reflex or a .yaml file)",
    )
    .option('--request <text>', 'the request; by default one from history')
    .option('--run', 'run the steps on a throw-away view of the folder')
    .option('--cwd <dir>', "the folder to use in place of the reflex's own")
    .option('--network', 'allow the network for this run: whatever the steps send is real')
    .action(
      indexed<DryRunRequest>(async ({ api, options: { request, run, cwd, network } }, id = '') => {
        const json = await api.reflexes.dryRun({
          ...sourceOf(id),
          request,
          run,
          network,
          cwd: cwd && resolve(cwd),
        });
        return { json, text: dryRunText(json), failure: json.reason?.detail };
      }),
    );

  program
    .command('folder <id> <dir>')
    .description('set the folder that a proposed reflex runs in, or propose it for an approved one')
    .action(
      indexed(async ({ api }, id = '', dir = '') => {
        const json = await api.reflexes.setFolder({ id, cwd: resolve(dir) });
        return {
          json,
          text: `Proposal ${json.id} runs ${json.subject} in ${resolve(dir)}. Next: reflex-desk approve ${json.id}`,
        };
      }),
    );

  program
    .command('export-script <id>')
    .description('propose a reflex as a script-backed skill, or as a paused cron script')
    .addOption(new Option('--as <kind>', 'what to make').choices(['skill', 'cron']).default('skill'))
    .option('--schedule <fields>', "five cron fields; by default those of the reflex's own job")
    .option('--read-only', 'state that the programs which the desk cannot see into change nothing')
    .action(
      indexed<ScriptExport & { readOnly?: boolean }>(
        async ({ api, options: { as, schedule, readOnly } }, id = '') => {
          const json = await api.reflexes.exportScript({
            ...sourceOf(id),
            as,
            schedule,
            read_only: readOnly,
          });
          return { json, text: `${json.summary} is in the inbox. Next: reflex-desk diff ${json.id}` };
        },
      ),
    );
}
