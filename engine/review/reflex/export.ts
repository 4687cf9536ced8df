import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { ScriptExport } from '../../../shared/contract/reflexes.ts';
import type { Proposal } from '../../../shared/proposal.ts';
import { type Reason, Refusal } from '../../../shared/reason.ts';
import { branchesOf, MODEL, SILENT, SILENT_REPLY } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { cronSchedule, JOBS_FILE, type JobSettings, settingsOfJob } from '../../hermes/cron-jobs-file.ts';
import { SCRIPTS_FOLDER } from '../../hermes/layout.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { timeZoneOf } from '../../reflexes/verify/backtest/history.ts';
import { asksFirst, effectsOf } from '../../steps/effects.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import { pythonScript } from '../../reflexes/program/export/python.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { boundScripts } from '../../reflexes/registry/binding.ts';
import { lacksFolder } from '../../reflexes/program/pin.ts';
import type { Surroundings } from '../../reflexes/program/render.ts';
import type { Desk } from '../../store/desk.ts';
import { fileText } from '../../text/decode.ts';
import { type ProposalDraft, propose } from '../propose.ts';
import { jobHeader } from './cron-job.ts';
import { skillText } from './home-skill.ts';
import { findSource, trialOf } from './source.ts';

const SCRIPT = `${SCRIPTS_FOLDER}/run.py`;

type Export = Omit<ProposalDraft, 'kind' | 'origin' | 'evidence'> & { notes: Reason[] };

const answerOf = (file: ReflexFile): string => branchesOf(file)[0]?.answer ?? MODEL;

export function whyNoScript(file: ReflexFile): string | null {
  const made = attempt(() => ({ script: pythonScript(file, {}) }));
  return made.ok ? null : made.reason.detail;
}

export function whyNoCronScript(file: ReflexFile): string | null {
  if (Object.keys(file.slots).length > 0)
    return 'It takes values from a request, and a cron script has none.';
  if (lacksFolder(file))
    return 'It has no folder yet: choose where it runs in its review, or set when.scope.cwd.';
  for (const step of file.steps) {
    const effect = effectsOf(step).find(
      ({ kind }) => kind === 'writes' || kind === 'sends' || kind === 'destroys',
    );
    if (effect || asksFirst(step))
      return `Step "${step.id}" ${effect?.kind ?? 'asks first'}, and a cron script runs outside Hermes's approvals.`;
  }
  return null;
}

export function unseenPrograms({ steps }: ReflexFile): string[] {
  return [
    ...new Set(steps.flatMap(effectsOf).flatMap(({ kind, detail }) => (kind === 'unknown' ? [detail] : []))),
  ];
}

/** One clean dry-run would not show what a program does on another day, so the operator has to confirm that it changes nothing. */
function statementOn(actor: Actor, file: ReflexFile, stated: boolean): string | null {
  const programs = unseenPrograms(file)
    .map((program) => `"${program}"`)
    .join(', ');
  if (!programs) return null;
  if (!stated)
    throw new Refusal(
      'not_exportable',
      `${file.name} cannot be a cron script unless it is read-only, and the desk cannot see into ${programs}. If you know that nothing is changed or sent, state that it is read-only.`,
      'Say so with --read-only.',
    );
  requireOperator(actor, 'state that a program is read-only');
  return `${actor.name} stated that nothing is changed or sent by ${programs}.`;
}

function instructions(name: string, file: ReflexFile): string {
  const slots = Object.entries(file.slots);
  const options = slots.map(([slot]) => ` --${slot} '<${slot}>'`).join('');
  const asks = file.steps.filter(asksFirst).map(({ id }) => `"${id}"`);
  return [
    `# ${name}`,
    `Use this for requests such as:\n\n${file.when.requests
      .slice(0, 5)
      .map((request) => `- ${request.replace(/\s+/g, ' ')}`)
      .join('\n')}`,
    `Run it once with the terminal tool:\n\n    python3 "\${HERMES_SKILL_DIR}/${SCRIPT}"${options}`,
    slots
      .map(
        ([slot, each]) =>
          `- \`--${slot}\`: ${each.type === 'choice' ? `one of ${each.of.join(', ')}` : each.type === 'date' ? 'a date, as YYYY-MM-DD' : each.type}`,
      )
      .join('\n'),
    asks.length > 0 &&
      `Step ${asks.join(', ')} cannot be undone. Ask the user first, and only then add \`--user-agreed\`.`,
    answerOf(file) === MODEL
      ? 'It prints what each step gave. Go on from there.'
      : 'It prints the answer. Pass that on.',
    'If it stops, it says which steps already ran: do not run those again.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function asSkill(file: ReflexFile, surroundings: Surroundings): Export {
  const subject = `${file.name.slice(0, 57)}-script`;
  const description = file.description ?? `One script for: ${file.when.requests[0]?.replace(/\s+/g, ' ')}`;
  return {
    subject,
    files: {
      [SKILL_FILE]: skillText(subject, description, instructions(subject, file)),
      [SCRIPT]: pythonScript(file, surroundings),
    },
    summary: `The reflex ${file.name} as a script-backed skill`,
    notes: [
      { code: 'one_command', detail: "Hermes's approvals will see one command, not the steps inside it." },
    ],
  };
}

function settingsFor(desk: Desk, file: ReflexFile, given: string | undefined): JobSettings {
  const [id, path] = [file.when.scope.cron_job, join(desk.home.path, JOBS_FILE)];
  const own = id && existsSync(path) ? settingsOfJob(fileText(path), id) : undefined;
  if (own?.hasInputs)
    throw new Refusal(
      'not_exportable',
      `${file.name} cannot be a cron script. Its job's prompt comes with a script's or another job's output, which this script would not see.`,
    );
  const schedule = given ? cronSchedule(given) : own?.settings.schedule;
  if (!schedule)
    throw new Refusal(
      'no_schedule',
      `${file.name} serves no cron job, so give a schedule, such as "0 7 * * *".`,
    );
  const prompt = own?.settings.prompt || file.when.requests[0];
  return { deliver: 'local', origin: null, ...own?.settings, schedule, prompt };
}

function whenItWakes(answer: string): string {
  if (answer === SILENT || answer === SILENT_REPLY)
    return 'While every check holds, the job calls no model and delivers nothing. Otherwise the model is woken with what the steps printed.';
  return answer === MODEL
    ? 'Every run wakes the model, with what the steps printed.'
    : 'Every run wakes the model, to pass the answer on or to handle new output: a wake gate cannot deliver. As a live reflex it would answer with no model.';
}

const pinOf = (path: string) => ({
  path,
  sha256: createHash('sha256').update(readFileSync(path)).digest('hex'),
});

function asCronScript(
  desk: Desk,
  actor: Actor,
  file: ReflexFile,
  surroundings: Required<Pick<Surroundings, 'skillDir'>> & Surroundings,
  { schedule, read_only = false }: ScriptExport,
): Export {
  const obstacle = whyNoCronScript(file);
  if (obstacle) throw new Refusal('not_exportable', `${file.name} cannot be a cron script. ${obstacle}`);
  const statement = statementOn(actor, file, read_only);
  const settings = settingsFor(desk, file, schedule);
  // The confirmation covers the scripts as they are now.
  const pinned = boundScripts(file, surroundings.skillDir).flatMap(({ path, content }) =>
    content ? pinOf(resolve(surroundings.skillDir, path)) : [],
  );
  const notes = [
    `Approving adds a cron job (${settings.schedule.display}), paused because it runs outside Hermes's approvals. Start it with "hermes cron resume".`,
    statement,
    pinned.length > 0 &&
      `The script runs no step, and wakes the model, if one of these changes: ${pinned.map(({ path }) => path).join(', ')}.`,
    whenItWakes(answerOf(file)),
    file.when.scope.cron_job && 'The job that it came from goes on until you pause it.',
  ];
  return {
    subject: `${file.name}.py`,
    files: {},
    scripts: {
      [`${file.name}.py`]: pythonScript(file, surroundings, {
        header: [jobHeader(settings), ...(statement ? [statement] : [])],
        pinned,
        gate: true,
      }),
    },
    summary: `The reflex ${file.name} as a cron script${statement ? ' (stated to be read-only)' : ''}`,
    notes: notes
      .filter((detail) => typeof detail === 'string')
      .map((detail) => ({ code: 'cron_script', detail })),
  };
}

/** Either kind of script is only a proposal, which waits in the inbox. */
export function exportScript(desk: Desk, actor: Actor, request: ScriptExport, id?: string): Proposal {
  const found = findSource(desk, request);
  const file = requireReflex(found.yaml, request.id ?? 'The reflex');
  const obstacle = whyNoScript(file);
  if (obstacle) throw new Refusal('not_exportable', `${file.name} cannot be a script. ${obstacle}`);
  const surroundings = { skillDir: trialOf(desk, found, file).skillDir, timeZone: timeZoneOf(desk) };
  const { notes, ...draft } =
    request.as === 'skill'
      ? asSkill(file, surroundings)
      : asCronScript(desk, actor, file, surroundings, request);
  return propose(desk, actor, {
    ...draft,
    id,
    kind: 'skill',
    origin: 'export',
    evidence: { episodes: found.episodes, notes },
  });
}
