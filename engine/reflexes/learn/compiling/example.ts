import type { TextSpan } from './mentions.ts';
import type { TraceStep, Trace } from './trace.ts';

export interface MaskedStep extends TraceStep {
  /** For each part, the stretches that hold a value. */
  holes: TextSpan[][];
  /** Equal for steps that differ only in their values. */
  signature: string;
}

/** An episode that a reflex is learned from. */
export interface Example {
  trace: Trace;
  /** The steps that the reflex will have. They line up across a pattern's examples. */
  core: MaskedStep[];
  /** It did more than the core, maybe because its request asked for more. */
  extras: TraceStep[];
  /** The values in the steps that the model went on to after the core. */
  later: string[];
}

/** Like episodes, oldest first. */
export interface Pattern {
  examples: Example[];
  /** The model went on after the core with steps of its own making. */
  handsOver: boolean;
}

/** A pattern needs this many episodes, unless the operator makes the reflex by hand. */
export const FEWEST_EPISODES = 3;

/** The texts that stand in a step's holes. */
export function valuesOf({ parts, holes }: MaskedStep): string[] {
  return parts.flatMap(({ text }, i) => (holes[i] ?? []).map(({ start, end }) => text.slice(start, end)));
}
