import type { Decision, Fit, RecordedDecision, Run, Saved, ShadowRun } from './decision.ts';
import { callText } from './reflex/wording.ts';
import { plural } from './words.ts';

export const ROUTE_MEANINGS: Record<Decision['route'], string> = {
  REFLEX: 'a reflex takes the request',
  FAST: 'the model is handed the solution that worked before',
  HYBRID: 'the model is handed similar solutions',
  SLOW: 'the model takes the request, as without the desk',
};

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

export function savedText({ calls, tokens, time_ms }: Saved): string {
  return [
    plural(Math.round(calls * 10) / 10, 'model call'),
    ...(tokens === null ? [] : [`about ${plural(Math.round(tokens), 'token')}`]),
    ...(time_ms === null ? [] : [time_ms < 0 ? `but took ${seconds(-time_ms)} longer` : seconds(time_ms)]),
  ].join(', ');
}

const under = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];

function fitLines({ reflex, template, slots, approval, gates }: Fit): string[] {
  const approved = approval
    ? `version ${approval.version}, approved by ${approval.by} at ${approval.at}`
    : 'a candidate';
  return [
    `Reflex: ${reflex}, ${approved}`,
    template === null ? 'Called by name' : `Template: ${template}`,
    ...under(
      'Slots:',
      Object.entries(slots).map(([name, value]) => `${name} = ${value}`),
    ),
    ...under(
      'Gates:',
      gates.map(({ open, detail }) => `${open ? 'open' : 'SHUT'}  ${detail}`),
    ),
  ];
}

function runLines({ state, detail, steps, saved, wrong, outcome }: Run): string[] {
  const brief = (output: string): string => output.replace(/\s+/g, ' ').slice(0, 160);
  return [
    ...under(
      'Steps:',
      steps.flatMap((step) => [
        `${step.status}: ${callText(step)}`,
        ...(step.output ? [`    ${brief(step.output)}`] : []),
      ]),
    ),
    `Run: ${state.replace('_', ' ')}; outcome: ${outcome}. ${detail}`,
    ...(saved ? [`Saved: ${savedText(saved)}`] : []),
    ...(wrong === null ? [] : [`Reported as wrong: ${wrong}`]),
  ];
}

function shadowLines({ state, detail, model_steps }: ShadowRun): string[] {
  return [
    ...under('The model ran:', model_steps.map(callText)),
    `Compared: ${state.replace('_', ' ')}. ${detail}`,
  ];
}

/** A decision in plain text, for a terminal or a chat. */
export function explain(decision: Decision & Partial<RecordedDecision>): string {
  const { id, at, request, route, reasons, fit, runners_up, hint, run, shadow } = decision;
  return [
    ...(id ? [`Decision ${id}, at ${at}`, `Request: ${request}`] : []),
    `Route: ${route} (${ROUTE_MEANINGS[route]})`,
    ...reasons.map(({ detail }) => `  ${detail}`),
    ...(fit ? fitLines(fit) : []),
    ...(run ? runLines(run) : under('Its steps:', fit?.steps.map(callText) ?? [])),
    ...(shadow ? shadowLines(shadow) : []),
    ...under(
      'Runners-up:',
      runners_up.map(({ reflex, detail }) => `${reflex}: ${detail}`),
    ),
    ...under('Hint:', hint?.text.split('\n') ?? []),
    ...(typeof decision.model_calls === 'number' ? [`Model calls: ${decision.model_calls}`] : []),
  ].join('\n');
}
