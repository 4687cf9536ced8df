import type { ToolResult } from '../../../shared/episode.ts';
import type { Reason } from '../../../shared/reason.ts';
import type { Checks } from '../../../shared/reflex/checks.ts';
import type { ReflexStep } from '../../../shared/reflex/steps.ts';
import type { Values } from '../../../shared/reflex/template.ts';
import { outputOf, wasCut, wasCutShort, wasDenied } from '../../hermes/tool-output.ts';
import { attempt } from './attempt.ts';
import { captureFrom, compilePattern, jsonAt } from './capture.ts';
import { renderText } from './render.ts';

export interface CheckResult {
  /** What was asked, as a phrase: "exits with 0". */
  check: string;
  passed: boolean;
}

export type Reading = { output: string; checks: CheckResult[] } & (
  | { ok: true; values: Values }
  /** The reason's code is `denied`, `result_unknown`, `tool_error` or `check_failed`. */
  | { ok: false; reason: Reason }
);

function outputChecks(expect: Checks, output: string, values: Values): CheckResult[] {
  const checks: CheckResult[] = [];
  const add = (check: string, passed: boolean): number => checks.push({ check, passed });
  const { lines, not_empty, contains = [], lacks = [], matches, json_keys = [] } = expect;
  if (lines !== undefined) {
    add(
      `prints ${lines} ${lines === 1 ? 'line' : 'lines'}`,
      (output ? output.split('\n').length : 0) === lines,
    );
  }
  if (not_empty) add('prints something', output !== '');
  for (const [verb, templates, wanted] of [
    ['contains', contains, true],
    ['lacks', lacks, false],
  ] as const) {
    for (const template of templates) {
      const filled = attempt(() => ({ text: renderText(template, values) }));
      add(
        `${verb} "${filled.ok ? filled.text : template}"`,
        filled.ok && output.includes(filled.text) === wanted,
      );
    }
  }
  if (matches !== undefined) add(`matches /${matches}/`, compilePattern(matches).matcher(output).find());
  for (const key of json_keys) add(`has JSON "${key}"`, (jsonAt(output, key) ?? '') !== '');
  return checks;
}

function faultOf(step: ReflexStep, result: ToolResult): Reason | null {
  const { error, success, status } = result.fields ?? {};
  if (wasDenied(result)) return { code: 'denied', detail: `Step "${step.id}" was not permitted.` };
  if (wasCutShort(result))
    return { code: 'result_unknown', detail: `Step "${step.id}" timed out or was interrupted.` };
  const silent = step.tool === 'terminal' && typeof result.fields?.exit_code !== 'number';
  const failedInWords = !result.fields && /^(Error\b|Tool '.*' does not exist)/.test(result.text);
  if (!(error || success === false || status === 'error' || silent || failedInWords)) return null;
  const cause = typeof error === 'string' ? error : outputOf(step.tool, result);
  return { code: 'tool_error', detail: `Step "${step.id}" failed: ${cause.slice(0, 300)}` };
}

/** Runs a step's checks on its result and takes its captures. `values` fills the checks that quote a slot. */
export function readResult(step: ReflexStep, result: ToolResult | null, values: Values = {}): Reading {
  if (!result) {
    return {
      ok: false,
      output: '',
      checks: [],
      reason: { code: 'result_unknown', detail: `Step "${step.id}" gave no result.` },
    };
  }
  const output = outputOf(step.tool, result);
  const fault = faultOf(step, result);
  if (fault) return { ok: false, output, checks: [], reason: fault };

  const exit = result.fields?.exit_code;
  const wanted = step.expect?.exit_code ?? 0;
  const captures = Object.entries(step.capture ?? {}).map(
    ([name, each]) => [name, captureFrom(output, each)] as const,
  );
  const checks = [
    ...(typeof exit === 'number' ? [{ check: `exits with ${wanted}`, passed: exit === wanted }] : []),
    ...outputChecks(step.expect ?? {}, output, values),
    ...captures.map(([name, value]) => ({ check: `gives one "${name}"`, passed: value !== null })),
  ];
  const failed = checks.find((each) => !each.passed);
  if (failed) {
    const exited = typeof exit === 'number' && exit !== wanted ? ` (it exited with ${exit})` : '';
    const detail = `Step "${step.id}" failed its check: ${failed.check}${exited}.`;
    return { ok: false, output, checks, reason: { code: 'check_failed', detail } };
  }
  // Masked or cut text is never passed on: whatever needs it fails to render.
  const found = result.exact && !wasCut(result) ? [['output', output] as const, ...captures] : [];
  return {
    ok: true,
    output,
    checks,
    values: Object.fromEntries(found.map(([name, value]) => [`${step.id}.${name}`, value ?? ''])),
  };
}
