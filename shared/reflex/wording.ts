import { DEFAULT_MAX_WORDS, type Slot } from './slots.ts';
import type { Effect, ToolCall } from './steps.ts';

/** A step as one would say it: the command itself, or the tool with its arguments. */
export function callText({ tool, args }: ToolCall): string {
  const { command, ...rest } = args;
  if (tool !== 'terminal' || typeof command !== 'string') return `${tool} ${JSON.stringify(args)}`;
  return Object.keys(rest).length > 0 ? `${command}  # ${JSON.stringify(rest)}` : command;
}

export const ASKS_FIRST = 'Hermes would ask first';

/** A slot's type and limits, as a phrase. */
export function limitsText(slot: Slot): string {
  switch (slot.type) {
    case 'number':
      return `A ${slot.decimals === 0 ? 'whole ' : ''}number from ${slot.min ?? 0}${slot.max === undefined ? ' up' : ` to ${slot.max}`}`;
    case 'date':
      return 'A full date, or a day such as "yesterday"';
    case 'path':
      return `A path under ${(slot.under ?? '.') === '.' ? 'its folder' : slot.under}${slot.extensions ? `, ending in ${slot.extensions.join(' or ')}` : ''}`;
    case 'email':
      return 'An e-mail address';
    case 'url':
      return `A web address${slot.hosts ? ` on ${slot.hosts.join(' or ')}` : ''}`;
    case 'choice':
      return `One of ${slot.of.join(', ')}`;
    case 'text': {
      if (slot.pattern) return `Text that fits ${slot.pattern}`;
      const words = slot.max_words ?? DEFAULT_MAX_WORDS;
      return `${slot.form === 'name' ? 'A name' : 'Text'} of ${words === 1 ? 'one word' : `up to ${words} words`}`;
    }
  }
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
