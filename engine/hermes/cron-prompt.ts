import type { PromptInput } from '../../shared/episode.ts';

/**
 * A cron run's message, after Hermes's notice: the job's notepad, earlier runs' outputs, the script's,
 * the job's own prompt, and then what this run alone was given.
 */
export interface CronPrompt {
  text: string;
  inputs: PromptInput[];
  /** Before the prompt stands a section in Hermes's form that the desk does not know. */
  unknownSection: boolean;
}

const BLOCK_HEAD =
  /## (?:Script (Output|Error)|Output from job '([^'\n]*)'|Your previous run's output)\n[^\n]*\n\n```\n/
    .source;
const BLOCK = new RegExp(`^${BLOCK_HEAD}`);
const LATER_BLOCK = new RegExp(`\\n\\n${BLOCK_HEAD}`);
const BLOCK_ALIKE = /^## [^\n]+\nThe following (?:is|data) [^\n]*\.\n\n```\n/;
const NOTEPAD_HEADING = '## Job notepad (persistent across runs)\n';
const RUN_CONTEXT = /(?:^|\n\n)## Run Context\n/;
const MONITOR =
  /(?:^|\n\n(?:## Run Context\n)?)(?=## (?:Monitor Baseline \(first run\)|MONITOR CHANGE DETECTED)\n)/;
const MONITOR_CUT = /\n\.\.\. \[(?:output|diff) truncated\]/;
/** Later releases skip such a run. */
const NO_OUTPUT = '[Script ran successfully but produced no output.]';
const FENCE = /(?<=^|\n)```[^\n]*/g;
const CLOSE = '\n```';
const CUT = { after: 8000, mark: '\n\n[... output truncated ...]' };
/** Later releases cut the middle out instead, and keep 4,000 characters at each end. */
const CLIPPED = /^[^]{4000}\n\n\[\.\.\. \d+ chars omitted \.\.\.\]\n\n[^]{4000}(?=\n```)/u;

/** Where another job's output ends if Hermes cut it, which it may do inside a fence. */
function endOfCutOutput(text: string): number | undefined {
  const clipped = text.includes(' chars omitted ...]') && CLIPPED.exec(text);
  if (clipped) return clipped[0].length;
  const at = text.indexOf(CUT.mark + CLOSE);
  return at >= 0 && Array.from(text.slice(0, at)).length <= CUT.after ? at + CUT.mark.length : undefined;
}

/**
 * Where an output ends. Hermes fences it without escaping, so the end is the first fence that leaves the others in
 * pairs; one that has no partner is taken to be the output's. A wrong guess leaves a prompt that no reflex matches.
 */
function endOfOutput(text: string): number {
  const fences = [...text.matchAll(FENCE)];
  const ends = fences.flatMap(({ 0: fence, index }, before) => {
    const rest = text.slice(index + fence.length);
    if (fence !== '```' || index === 0 || !(rest === '' || rest.startsWith('\n\n'))) return [];
    const paired = (fences.length - before) % 2 === 1 || (before % 2 === 0 && BLOCK.test(rest.slice(2)));
    return [{ at: index - 1, paired }];
  });
  return (ends.find(({ paired }) => paired) ?? ends[0])?.at ?? text.length;
}

const inputOf = (name: string, output: string, exact = true): PromptInput => ({
  name,
  output,
  failed: false,
  exact,
});

/** Gives the prompt that the run's job has now. It is asked only where the message leaves a doubt. */
export type JobPrompt = () => string | undefined;

/** Where the job's own prompt begins, if that is still the prompt of this run. */
function startOfPrompt(text: string, prompt: string | undefined): number | undefined {
  if (prompt === undefined) return undefined;
  const own = `\n\n${prompt}`.trimEnd();
  const contexts = [...text.matchAll(new RegExp(RUN_CONTEXT, 'g'))].map(({ index }) => index);
  const whole = [...contexts, text.length]
    .map((end) => text.slice(0, end).trimEnd())
    .find((before) => before.endsWith(own));
  return whole === undefined ? undefined : whole.length - own.length;
}

export const hasNotepad = (message: string): boolean => message.includes(NOTEPAD_HEADING);

/** The notes have no fence. They end at the next section or the job's prompt, and failing both at the first blank line. */
function takeNotepad(text: string, inputs: PromptInput[], jobPrompt?: JobPrompt): string {
  const head = text.startsWith(NOTEPAD_HEADING) && /^(?:[^\n]+\n)*\n/.exec(text);
  if (!head) return text;
  const body = text.slice(head[0].length);
  const end =
    LATER_BLOCK.exec(body)?.index ?? startOfPrompt(body, jobPrompt?.()) ?? `${body}\n\n`.indexOf('\n\n');
  inputs.push(inputOf('notepad', body.slice(0, end).trimEnd()));
  return body.slice(end).trimStart();
}

/** After the prompt come the words given for this run alone, and then what a monitor saw change. */
function takeRunContext(text: string, inputs: PromptInput[]): string {
  const head = RUN_CONTEXT.exec(text);
  if (!head) return text;
  const context = text.slice(head.index + head[0].length);
  const monitor = MONITOR.exec(context);
  if (monitor?.index !== 0) inputs.push(inputOf('run_context', context.slice(0, monitor?.index).trim()));
  if (monitor) {
    const change = context.slice(monitor.index + monitor[0].length).trim();
    inputs.push(inputOf('monitor_change', change, !MONITOR_CUT.test(change)));
  }
  return text.slice(0, head.index);
}

/** Secrets are not masked. */
export function cronPrompt(afterNotice: string, jobPrompt?: JobPrompt): CronPrompt {
  const inputs: PromptInput[] = [];
  let text = takeNotepad(afterNotice, inputs, jobPrompt);
  for (let block = BLOCK.exec(text); block; block = BLOCK.exec(text)) {
    const [head, script, job] = block;
    const name = script ? 'script' : job === undefined ? 'previous_run' : `job_${job}`;
    // Hermes gives each once, and the script's last. Anything else was printed by one of them.
    if (inputs.some((input) => input.name === name || input.name === 'script')) break;
    const body = text.slice(head.length);
    const cut = script ? undefined : endOfCutOutput(body);
    const end = cut ?? endOfOutput(body);
    inputs.push({ name, output: body.slice(0, end), failed: script === 'Error', exact: cut === undefined });
    text = body.slice(end + CLOSE.length).trimStart();
  }
  if (text.startsWith(NO_OUTPUT) && !inputs.some(({ name }) => name === 'script')) {
    inputs.push(inputOf('script', ''));
    text = text.slice(NO_OUTPUT.length);
  }
  text = takeRunContext(text, inputs).trim();
  const unknownSection = BLOCK_ALIKE.test(text) || (text.startsWith('## ') && LATER_BLOCK.test(text));
  return { text, inputs, unknownSection };
}
