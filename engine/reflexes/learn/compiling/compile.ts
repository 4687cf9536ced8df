import type { Episode } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import { MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile, Scope } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { literalTemplate, SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { callLine } from '../../../../shared/reflex/wording.ts';
import { deservesConfirmation } from '../../../steps/effects.ts';
import { faultsIn } from '../../program/file/faults.ts';
import { withAnswers } from './answer.ts';
import { explainArguments, type Options, writeSteps } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import { commonest } from './counting.ts';
import { type Example, FEWEST_EPISODES, type Pattern, valuesOf } from './example.ts';
import { type RunHistory, learnStepChecks } from './step-checks.ts';
import { slug, workName } from './names.ts';
import { counterexamplesIn, observeExample } from './observing.ts';
import { firstPassingValue, type PassingValue } from './passing-values.ts';
import { learnPhrasings } from './phrasings.ts';
import { printedConstants, withPrintedHoles } from './printed-values.ts';
import { type LearnedSlots, learnSlots, withSeenValues } from './slots.ts';
import { skillFolderIn } from './trace.ts';

export interface CompiledDraft {
  file: ReflexFile;
  skill: string | null;
  handsOver: boolean;
  examples: Example[];
  /** Only in a draft from one run, whose maker is warned of it and can edit it. */
  passing?: PassingValue | undefined;
}

export type Compiled = CompiledDraft | { reason: Reason };

export interface CompileOptions extends Partial<Options> {
  person: string;
  /** A skill's text, for the names that it gives to values. */
  manualOf?: (skill: string) => string | undefined;
  /** The successful episodes whose request a draft may fit, whatever the model did in them. */
  historyOf?: (file: ReflexFile) => Episode[];
}

/** The skill that at least half of the episodes loaded. */
function skillOf(examples: Example[]): string | null {
  const top = commonest(
    examples.flatMap(({ trace }) => [...new Set(trace.episode.skills.map(({ name }) => name))]),
  );
  return top && top.count * 2 >= examples.length ? top.item : null;
}

function scopeOf(examples: Example[], person: string): Scope {
  const cwd = commonest(examples.flatMap(({ trace }) => trace.episode.cwd ?? []))?.item;
  const cron_job = examples[0]?.trace.episode.cron_job;
  return { person, ...(cwd ? { cwd } : {}), ...(cron_job ? { cron_job } : {}) };
}

/** A reflex travels with its skill, so it names the skill's scripts from the skill's folder. */
function fromSkillFolder(step: ReflexStep, folder: string | undefined, skill: string | null): ReflexStep {
  if (!folder || folder.split(/[/\\]/).at(-1) !== skill) return step;
  const relative = (value: unknown) =>
    typeof value === 'string' ? value.replaceAll(`${folder}/`, `{{${SKILL_DIR}}}/`) : value;
  return {
    ...step,
    args: Object.fromEntries(Object.entries(step.args).map(([key, value]) => [key, relative(value)])),
  };
}

function improvised({ examples }: Pattern): Compiled {
  const { core = [], trace } = examples.at(-1) ?? {};
  const first = core[0] ?? trace?.moves.find(({ role }) => role === 'act') ?? trace?.moves[0];
  const shown = first ? ` (${callLine(first.call).slice(0, 80)})` : '';
  return {
    reason: {
      code: 'improvised',
      detail: `The first step${shown} holds something that the model made up, and that no slot, output or clock can safely supply.`,
    },
  };
}

function willGoStale({ value, follows }: PassingValue): Compiled {
  return {
    reason: {
      code: 'improvised',
      detail: `The first step holds "${value}", which may follow from ${follows}. A reflex would go on using it.`,
    },
  };
}

function cutAt({ examples }: Pattern, steps: number): Pattern {
  return {
    handsOver: true,
    examples: examples.map((example) => ({
      ...example,
      core: example.core.slice(0, steps),
      later: [...example.core.slice(steps).flatMap(valuesOf), ...example.later],
    })),
  };
}

function historyOf(
  file: ReflexFile,
  examples: Example[],
  { values }: LearnedSlots,
  options: CompileOptions,
): RunHistory {
  const { timeZone } = options;
  const runs = examples.map((example, i) => observeExample(file, example, values[i] ?? {}, timeZone));
  const own = new Set(runs.map(({ id }) => id));
  const others = (options.historyOf?.(file) ?? []).filter(({ id }) => !own.has(id));
  return { file, examples, runs, counterexamples: counterexamplesIn(file, others, timeZone), timeZone };
}

/** Turns like episodes into a reflex, as far as their steps can be explained, or says why they give none. */
export function compile(pattern: Pattern, options: CompileOptions): Compiled {
  const { person, timeZone, fewest = FEWEST_EPISODES, suggests = () => false } = options;
  const explained = explainArguments(withPrintedHoles(pattern.examples), { timeZone, fewest, suggests });
  const { examples } = explained;
  const newest = examples.at(-1);
  if (!newest || explained.steps === 0) return improvised(pattern);
  if (explained.steps < newest.core.length) return compile(cutAt(pattern, explained.steps), options);

  const skill = skillOf(examples);
  const learned = learnSlots(explained, pattern.handsOver, options.manualOf?.(skill ?? '') ?? '');
  const { slots, slotOf, values } = learned;
  const { episode } = newest.trace;
  const phrasings =
    episode.kind === 'cron'
      ? [{ template: literalTemplate(episode.request), count: examples.length }]
      : learnPhrasings(examples, values, pattern.handsOver, fewest);
  if (phrasings.length === 0)
    return {
      reason: {
        code: 'no_request',
        detail:
          'Each request depends on the turns before it, had the model look at something else first, or does not show which of its words are the values.',
      },
    };
  if (pattern.handsOver && slotOf.size === 0 && fewest > 1 && phrasings.every(({ count }) => count === 1))
    return {
      reason: {
        code: 'varies',
        detail: 'These begin with the same steps, but each request is different and so is what follows.',
      },
    };

  const templates = phrasings.map(({ template }) => template);
  const bindings: Bindings = { clock: {}, steps: [], slots: Object.keys(slots) };
  writeSteps(explained, slotOf, bindings);
  const passing = firstPassingValue(explained, learned, timeZone);
  if (passing && fewest > 1)
    return passing.step > 0 ? compile(cutAt(pattern, passing.step), options) : willGoStale(passing);

  const file: ReflexFile = {
    format: 2,
    name: slug(skill ?? '') || workName(newest.core),
    when: { requests: templates, scope: scopeOf(examples, person) },
    slots: withSeenValues(learned, bindings.steps, templates),
    clock: bindings.clock,
    steps: bindings.steps.map((step, index) => ({
      ...fromSkillFolder(step, skillFolderIn(newest.trace), skill),
      ...(deservesConfirmation(newest.core[index]?.call ?? step) ? { confirm: true } : {}),
    })),
    answer: MODEL,
  };
  // A value that would stand inside code ends the reflex at that step, as an improvised one does.
  const [fault] = faultsIn(file);
  if (fault) {
    const [section, index] = fault.path;
    return section === 'steps' && typeof index === 'number' && index > 0
      ? compile(cutAt(pattern, index), options)
      : { reason: { code: 'unsafe', detail: fault.message } };
  }

  const history = historyOf(file, examples, learned, options);
  const held = learnStepChecks(history, printedConstants(explained));
  if ('endsAt' in held) return compile(cutAt(pattern, held.endsAt), options);
  const unanswered = { ...file, steps: held.steps };
  const checked = [
    pattern.handsOver ? unanswered : withAnswers(history, held.steps, learned),
    unanswered,
  ].find((each) => faultsIn(each).next().done);
  if (checked) return { file: checked, skill, handsOver: pattern.handsOver, examples, passing };
  // Checks too large for a file hold nothing.
  return explained.steps > 1 ? compile(cutAt(pattern, explained.steps - 1), options) : improvised(pattern);
}
