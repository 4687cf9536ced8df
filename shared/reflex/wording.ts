import type { Effect, ToolCall } from './steps.ts';

/** A step as one would say it: the command itself, or the tool with its arguments. */
export function callText({ tool, args }: ToolCall): string {
  const { command, ...rest } = args;
  if (tool !== 'terminal' || typeof command !== 'string') return `${tool} ${JSON.stringify(args)}`;
  return Object.keys(rest).length > 0 ? `${command}  # ${JSON.stringify(rest)}` : command;
}

/** Gravest first. */
export const EFFECT_LABELS: Record<Effect['kind'], string> = {
  destroys: 'destroys',
  sends: 'sends',
  writes: 'writes',
  network: 'network',
  unknown: 'may write',
  reads: 'reads',
};

export function effectKinds(effects: Effect[]): Effect['kind'][] {
  return (Object.keys(EFFECT_LABELS) as Effect['kind'][]).filter((kind) =>
    effects.some((each) => each.kind === kind),
  );
}
