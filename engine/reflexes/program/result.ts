import type { ToolResult } from '../../../shared/episode.ts';
import { isShellCall, toolFor } from '../../../shared/hermes/tools.ts';
import type { Reason } from '../../../shared/reason.ts';
import type { Checks } from '../../../shared/reflex/checks.ts';
import type { ReflexStep } from '../../../shared/reflex/steps.ts';
import type { Values } from '../../../shared/reflex/template.ts';
import {
  exitCodeOf,
  outputOf,
  wasCut,
  wasCutShort,
  wasDenied,
  wasUnreadOverwrite,
} from '../../hermes/tool-output.ts';
import { captureFrom } from './capture.ts';
import { type CheckedOutput, type CheckResult, checkOutput, type StepOutput } from './checks/output.ts';
import type { CheckContext } from './checks/shapes.ts';

export function stepOutput(tool: string, result: ToolResult): StepOutput {
  return {
    text: outputOf(tool, result),
    exit: exitCodeOf(result),
    whole: result.exact && !wasCut(result),
  };
}

/** Why a result cannot be checked at all: the code is `denied`, `result_unknown` or `tool_error`. */
export function faultOf(step: ReflexStep, result: ToolResult | null): Reason | null {
  if (!result) return { code: 'result_unknown', detail: `Step "${step.id}" gave no result.` };
  const { error, success, status } = result.fields ?? {};
  if (wasDenied(result)) return { code: 'denied', detail: `Step "${step.id}" was not permitted.` };
  if (wasUnreadOverwrite(result)) {
    const detail = `Step "${step.id}" changed nothing: Hermes overwrites a file only after ${toolFor('read')} has read all of it.`;
    return { code: 'tool_error', detail };
  }
  if (wasCutShort(result))
    return { code: 'result_unknown', detail: `Step "${step.id}" timed out or was interrupted.` };
  const silent = isShellCall(step) && exitCodeOf(result) === null;
  const failedInWords = !result.fields && /^(Error\b|Tool '.*' does not exist)/.test(result.text);
  if (!(error || success === false || status === 'error' || silent || failedInWords)) return null;
  const cause = typeof error === 'string' ? error : outputOf(step.tool, result);
  return { code: 'tool_error', detail: `Step "${step.id}" failed: ${cause.slice(0, 300)}` };
}

/** A step, or an input. */
export type OutputSource = Pick<ReflexStep, 'id' | 'expect' | 'capture'>;

export interface SourceReading extends CheckedOutput {
  /** Why it was not accepted; null if it was. */
  reason: Reason | null;
  /** It exited with an error that no check expected. */
  erred: boolean;
  /** What later steps and the answer may use. */
  values: Values;
}

/** Holds an output against its step's own checks and one branch's, and takes its captures. */
export function readOutput(
  { id, expect, capture = {} }: OutputSource,
  ofBranch: Checks | undefined,
  output: StepOutput,
  context: CheckContext,
): SourceReading {
  const wanted = ofBranch?.exit_code ?? expect?.exit_code ?? 0;
  const parts = [expect, ofBranch].flatMap((checks) =>
    checks ? [checkOutput(checks, output, context)] : [],
  );
  const captures = Object.entries(capture).map(
    ([name, each]) => [name, captureFrom(output.text, each)] as const,
  );
  const checks: CheckResult[] = [
    ...(output.exit === null ? [] : [{ check: `exits with ${wanted}`, passed: output.exit === wanted }]),
    ...parts.flatMap((part) => part.checks),
    ...captures.map(([name, value]) => ({ check: `gives one "${name}"`, passed: value !== null })),
  ];
  const found = new Map(parts.flatMap((part) => [...part.found]));
  const line = parts.find((part) => part.line !== null)?.line ?? null;
  const failed = checks.find((each) => !each.passed);
  if (failed) {
    const exited = output.exit !== null && output.exit !== wanted;
    const detail = exited
      ? `Step "${id}" failed its check: ${failed.check} (it exited with ${output.exit}).`
      : `The output of "${id}" did not meet a check: ${failed.check}.`;
    const reason = { code: 'check_failed', detail };
    return { checks, found, line, reason, erred: exited && output.exit !== 0, values: {} };
  }
  const typed = [...found].flatMap(([name, texts]) =>
    new Set(texts).size === 1 ? [[name, texts[0]] as const] : [],
  );
  // Masked or cut text is never passed on: whatever needs it fails to render.
  const given = output.whole ? [...typed, ['output', output.text] as const, ...captures] : [];
  const values = Object.fromEntries(given.map(([name, value]) => [`${id}.${name}`, value ?? '']));
  return { checks, found, line, reason: null, erred: false, values };
}
