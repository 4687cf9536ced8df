import type {
  Decision,
  DecisionRow,
  Fit,
  RecordedDecision,
  ReflexRun,
  Saved,
  ShadowRun,
  Taken,
} from './decision.ts';
import { answerText, callText } from './reflex/wording.ts';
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

/** "Branch 2 (quiet): stays silent". A reflex's only branch has no number. */
export function takenText({ number, of, name, answer }: Taken): string {
  const does = answerText(answer);
  return of === 1 ? does : `Branch ${number}${name ? ` (${name})` : ''}: ${does.toLowerCase()}`;
}

/** What came of a decision, in one line of a list. */
export function endingText({ result, taken, line, detail, reason }: DecisionRow): string {
  if (line !== null && result !== 'fell_back') return `No check accepted: ${line}`;
  return taken && result !== 'disagreed' ? takenText(taken) : detail || reason;
}

/** The model took over because no branch fitted, which is how a reflex meets news. */
export const metNews = ({ state, branch }: ReflexRun): boolean => state === 'handed_over' && branch === null;

export const NEWS =
  'So the model took over, with the steps already done. That is how a reflex handles new output, and it does not count as a failure.';

const under = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];

function fitLines({ reflex, template, slots, approval, gates }: Fit, request?: string): string[] {
  const approved = approval
    ? `version ${approval.version}, approved by ${approval.by} at ${approval.at}`
    : 'a candidate';
  return [
    `Reflex: ${reflex}, ${approved}`,
    ...(template === request ? [] : [template === null ? 'Called by name' : `Template: ${template}`]),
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

function branchLines(taken: Taken | null, line: string | null): string[] {
  if (line !== null) return [`No check accepted: ${line}`];
  return taken ? [takenText(taken)] : [];
}

function runLines(run: ReflexRun, taken: Taken | null): string[] {
  const { state, detail, steps, saved, wrong, outcome, line } = run;
  const brief = (output: string): string => output.replace(/\s+/g, ' ').slice(0, 160);
  return [
    ...under(
      'Steps:',
      steps.flatMap((step) => [
        `${step.status}: ${callText(step)}`,
        ...(step.output ? [`    ${brief(step.output)}`] : []),
      ]),
    ),
    ...branchLines(taken, line),
    metNews(run)
      ? `Run: handed over. ${detail} ${NEWS}`
      : `Run: ${state.replace('_', ' ')}; outcome: ${outcome}. ${detail}`,
    ...(saved ? [`Saved: ${savedText(saved)}`] : []),
    ...(wrong === null ? [] : [`Reported as wrong: ${wrong}`]),
  ];
}

function shadowLines({ state, detail, model_steps, line }: ShadowRun, taken: Taken | null): string[] {
  return [
    ...under('The model ran:', model_steps.map(callText)),
    ...branchLines(taken, line),
    `Compared: ${state.replace('_', ' ')}. ${detail}`,
  ];
}

export const learnedText = ({ reflex, slot, value }: RecordedDecision['learned'][number]): string =>
  `The model did just what ${reflex} would have done, so the ${slot} "${value}" is now known.`;

/** A decision in plain text, for a terminal or a chat. */
export function explain(decision: Decision & Partial<RecordedDecision>): string {
  const { id, at, request, route, reasons, fit, runners_up, hint, run, shadow, taken = null } = decision;
  return [
    ...(id ? [`Decision ${id}, at ${at}`, `Request: ${request}`] : []),
    `Route: ${route} (${ROUTE_MEANINGS[route]})`,
    ...reasons.map(({ detail }) => `  ${detail}`),
    ...(fit ? fitLines(fit, request) : []),
    ...(run ? runLines(run, taken) : under('Its steps:', fit?.steps.map(callText) ?? [])),
    ...(shadow ? shadowLines(shadow, taken) : []),
    ...(decision.learned ?? []).map(learnedText),
    ...under(
      'Runners-up:',
      runners_up.map(({ reflex, detail }) => `${reflex}: ${detail}`),
    ),
    ...under('Hint:', hint?.text.split('\n') ?? []),
    ...(typeof decision.model_calls === 'number' ? [`Model calls: ${decision.model_calls}`] : []),
  ].join('\n');
}
