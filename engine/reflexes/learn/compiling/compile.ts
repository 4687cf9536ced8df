import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile, Scope } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { literalTemplate, SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { deservesConfirmation } from '../../../steps/effects.ts';
import { faultsIn } from '../../program/file/faults.ts';
import { learnAnswer } from './answer.ts';
import { explainArguments, type Options, writeSteps } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import { callLine } from './call-parts.ts';
import { learnChecks } from './checks.ts';
import { firstChosenStep, isConditional } from './conditions.ts';
import { commonest } from './counting.ts';
import { type Example, FEWEST_EPISODES, type Pattern, valuesOf } from './example.ts';
import { slug, workName } from './names.ts';
import { firstPassingValue, type PassingValue } from './passing-values.ts';
import { learnPhrasings } from './phrasings.ts';
import { withPrintedHoles } from './printed-values.ts';
import { closeLooseText, learnSlots } from './slots.ts';
import { skillFolderIn } from './trace.ts';

export interface Draft {
  file: ReflexFile;
  skill: string | null;
  handsOver: boolean;
  examples: Example[];
  /** Only in a draft from one run, whose maker is warned of it and can edit it. */
  passing?: PassingValue | undefined;
}

export type Compiled = Draft | { reason: Reason };

export interface CompileOptions extends Partial<Options> {
  person: string;
  /** The wording of such requests is no guide to a new value of several words. */
  looselyWorded?: boolean;
  /** A skill's text, for the names that it gives to values. */
  manualOf?: (skill: string) => string | undefined;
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

/** Turns like episodes into a reflex, as far as their steps can be explained, or says why they give none. */
export function compile(pattern: Pattern, options: CompileOptions): Compiled {
  const { person, timeZone, fewest = FEWEST_EPISODES, suggests = () => false } = options;
  const explained = explainArguments(withPrintedHoles(pattern.examples), { timeZone, fewest, suggests });
  const { examples } = explained;
  const newest = examples.at(-1);
  if (!newest || explained.steps === 0) return improvised(pattern);
  if (explained.steps < newest.core.length) return compile(cutAt(pattern, explained.steps), options);
  const chosen = firstChosenStep(examples);
  if (chosen) return compile(cutAt(pattern, chosen), options);

  const skill = skillOf(examples);
  const learned = learnSlots(explained, pattern.handsOver, options.manualOf?.(skill ?? '') ?? '');
  const { slots: open, slotOf, values } = learned;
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
          'Each request leans on the turns before it, sets a condition that the model had to judge, or does not show which of its words are the values.',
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
  const slots = options.looselyWorded ? closeLooseText(open, templates) : open;
  const bindings: Bindings = { clock: {}, steps: [], slots: Object.keys(slots) };
  writeSteps(explained, slotOf, bindings);
  const passing = firstPassingValue(explained, learned, timeZone);
  if (passing && fewest > 1)
    return passing.step > 0 ? compile(cutAt(pattern, passing.step), options) : willGoStale(passing);
  const feeds = bindings.steps.map(({ id }) => JSON.stringify(bindings.steps).includes(`{{${id}.`));
  // A fixed answer would pass over the day on which a condition is met.
  const needsModel = pattern.handsOver || examples.some(isConditional);
  const answer = needsModel ? 'model' : learnAnswer(examples, values, bindings, timeZone);

  const steps = bindings.steps.map((step, index): ReflexStep => {
    const runs = examples.flatMap(({ core }, i) =>
      core[index] ? [{ move: core[index], values: values[i] ?? {} }] : [],
    );
    const confirm = deservesConfirmation(newest.core[index]?.call ?? step) ? { confirm: true } : {};
    return {
      ...fromSkillFolder(step, skillFolderIn(newest.trace), skill),
      expect: learnChecks(runs, feeds[index] ?? false),
      ...confirm,
    };
  });
  const when = { requests: templates, scope: scopeOf(examples, person) };
  const file: ReflexFile = {
    format: 1,
    name: slug(skill ?? '') || workName(newest.core),
    when,
    slots,
    clock: bindings.clock,
    steps,
    answer,
  };

  // A value that would stand inside code ends the reflex at that step, as an improvised one does.
  const [fault] = faultsIn(file);
  if (!fault) return { file, skill, handsOver: pattern.handsOver, examples, passing };
  const [section, index] = fault.path;
  if (section === 'steps' && typeof index === 'number' && index > 0)
    return compile(cutAt(pattern, index), options);
  return { reason: { code: 'unsafe', detail: fault.message } };
}
