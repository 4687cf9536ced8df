import { wordSet } from '../../match/lexicon.ts';
import { readRequest } from '../../match/request.ts';
import type { Example } from './example.ts';

const CONDITION = wordSet(`if unless when whenever provided assuming depending otherwise
  wenn falls sofern si cuando quand quando caso indien если когда якщо jeśli eğer`);
const JOINED_CONDITION = /incase|aslongas|如果|除非|もし|なら|만약/u;

/** After this many runs in which a job always took a step, its prompt's "if" is about something else. */
const SETTLED_RUNS = 10;

export function isConditional({ trace }: Example): boolean {
  const { tokens, key } = readRequest(trace.episode.request);
  return tokens.some((token) => CONDITION.has(token.key)) || JOINED_CONDITION.test(key);
}

/**
 * "Restart it if it is down": the model looked, and then chose to act. A reflex would act whatever it saw.
 * Gives the place of that act in the core, or -1.
 */
export function chosenAct(example: Example): number {
  if (!isConditional(example)) return -1;
  const tried = [...example.trace.moves, ...example.trace.errors];
  return example.core.findIndex(
    ({ role, step }) => role === 'act' && tried.some((move) => move.step.round < step.round),
  );
}

/** The step before which a reflex must hand over, because in every run the model chose to take it. */
export function firstChosenStep(examples: Example[]): number | undefined {
  if (examples[0]?.trace.episode.kind === 'cron' && examples.length >= SETTLED_RUNS) return undefined;
  if (!examples.every((example) => chosenAct(example) >= 0)) return undefined;
  const at = examples[0]?.core.findIndex(({ role }, i) => i > 0 && role === 'act') ?? -1;
  return at > 0 ? at : undefined;
}
