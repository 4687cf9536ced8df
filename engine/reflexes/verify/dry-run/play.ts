import { distance } from 'fastest-levenshtein';
import type { DryRun, DryRunStep } from '../../../../shared/contract/reflexes.ts';
import type { Step, ToolResult } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep, ToolCall } from '../../../../shared/reflex/steps.ts';
import type { Values } from '../../../../shared/reflex/template.ts';
import { effectsOf } from '../../../steps/effects.ts';
import { interpret, type PendingStep, type PlayedStep, type Start } from '../../program/interpreter.ts';
import { planStep } from '../../program/render.ts';
import { whyNotSandboxed } from '../../../hermes/played-tools.ts';

export interface DryRunTools {
  /** Null for a call that cannot be sandboxed. */
  run(call: ToolCall): Promise<ToolResult | null>;
  /** Steps from the reflex's episodes. */
  recorded: Step[];
}

export function notRun(id: string, { tool, args }: ToolCall, note: string | null = null): DryRunStep {
  return { id, tool, args, ran: false, output: '', checks: [], effects: effectsOf({ tool, args }), note };
}

function notReached(step: ReflexStep, values: Values): DryRunStep {
  const planned = planStep(step, values);
  return notRun(step.id, planned.ok ? planned.call : step, 'Not reached.');
}

function nearestResult(call: ToolCall, recorded: Step[]): ToolResult | null {
  const brief = ({ args }: ToolCall): string => JSON.stringify(args).slice(0, 500);
  const alike = recorded.filter(({ tool, result }) => tool === call.tool && result);
  return (
    alike.toSorted((a, b) => distance(brief(a), brief(call)) - distance(brief(b), brief(call)))[0]?.result ??
    null
  );
}

/** A result from history answered another request, so its step keeps only the checks that give values. */
function withoutChecksOnHistory(file: ReflexFile): ReflexFile {
  const steps = file.steps.map((step) => {
    const { exit_code, json, shapes, values } = step.expect ?? {};
    return whyNotSandboxed(step)
      ? { ...step, expect: values ? { exit_code, json, shapes, values } : { exit_code } }
      : step;
  });
  return { ...file, steps };
}

/** A step is never run with a placeholder in it. */
function lackingValue({ step, played }: PendingStep): Reason | null {
  const args = JSON.stringify(step.args);
  const source = played.find((each) => each.assumed && args.includes(`{{${each.step.id}.`));
  const detail = `Step "${step.id}" needs a value from "${source?.step.id}", which did not run.`;
  return source ? { code: 'missing_value', detail } : null;
}

function shown({ step, call, result, output, checks }: PlayedStep): DryRunStep {
  const why = whyNotSandboxed(call);
  if (why) {
    const note = `${why}, ${result ? 'so this is a result from history' : 'and history has no result for it'}.`;
    return { ...notRun(step.id, call, note), output };
  }
  const error = result?.fields?.error;
  const note = typeof error === 'string' ? `Stopped: ${error}.` : null;
  return {
    ...notRun(step.id, call, note),
    ran: true,
    output: note && !result?.fields?.output ? '' : output,
    checks,
  };
}

/** Steps through a reflex as a live run does, stopping where that would hand over to the model. */
export async function playDryRun(
  file: ReflexFile,
  start: Start,
  stage: DryRunTools,
): Promise<Pick<DryRun, 'steps' | 'answer' | 'reason' | 'branch' | 'line'>> {
  const stepsOf = (played: PlayedStep[], values: Values): DryRunStep[] =>
    file.steps.map((step) => {
      const own = played.find((each) => each.step.id === step.id);
      return own ? shown(own) : notReached(step, values);
    });
  const run = interpret(withoutChecksOnHistory(file), start);
  let next = run.next(null);
  while (!next.done) {
    const { call, played } = next.value;
    const reason = lackingValue(next.value);
    if (reason)
      return { steps: stepsOf(played, start.values), answer: null, reason, branch: null, line: null };
    next = run.next((await stage.run(call)) ?? nearestResult(call, stage.recorded) ?? 'assume');
  }
  const { played, values, answer, reason, branch, line } = next.value;
  return { steps: stepsOf(played, values), answer, reason, branch, line };
}
