import type { PromptInput } from '../../shared/episode.ts';

/** A cron run's message, after Hermes's notice: other jobs' outputs, then the script's, then the job's own prompt. */
export interface CronPrompt {
  text: string;
  inputs: PromptInput[];
}

const BLOCK = /^## (?:Script (Output|Error)|Output from job '([^'\n]*)')\n[^\n]*\n\n```\n/;
/** Later releases skip such a run. */
const NO_OUTPUT = '[Script ran successfully but produced no output.]';
const FENCE = /(?<=^|\n)```[^\n]*/g;
const CLOSE = '\n```';
const CUT = { after: 8000, mark: '\n\n[... output truncated ...]' };

/** Where another job's output ends if Hermes cut it, which it may do inside a fence. */
function endOfCutOutput(text: string): number | undefined {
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

/** Secrets are not masked. */
export function cronPrompt(afterNotice: string): CronPrompt {
  const inputs: PromptInput[] = [];
  let text = afterNotice;
  for (let block = BLOCK.exec(text); block; block = BLOCK.exec(text)) {
    const [head, script, job] = block;
    const name = script ? 'script' : `job_${job}`;
    // Hermes gives each once, and the script's last. Anything else was printed by one of them.
    if (inputs.some((input) => input.name === name || input.name === 'script')) break;
    const body = text.slice(head.length);
    const cut = script ? undefined : endOfCutOutput(body);
    const end = cut ?? endOfOutput(body);
    inputs.push({ name, output: body.slice(0, end), failed: script === 'Error', exact: cut === undefined });
    text = body.slice(end + CLOSE.length).trimStart();
  }
  if (text.startsWith(NO_OUTPUT) && !inputs.some(({ name }) => name === 'script')) {
    inputs.push({ name: 'script', output: '', failed: false, exact: true });
    text = text.slice(NO_OUTPUT.length);
  }
  return { text: text.trim(), inputs };
}
