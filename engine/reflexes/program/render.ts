import { argumentFor } from '../../../shared/hermes/tools.ts';
import { Refusal } from '../../../shared/reason.ts';
import { MODEL, SILENT, SILENT_REPLY } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../shared/reflex/slots.ts';
import type { ReflexStep, ToolCall } from '../../../shared/reflex/steps.ts';
import { SKILL_DIR, templatePieces, type Values, valueOf } from '../../../shared/reflex/template.ts';
import { climbs, isNumeric, type Lookup, renderCommand } from './shell/command-template.ts';
import { type Attempt, attempt } from './attempt.ts';
import { clockValues } from './clock.ts';

/** How a tool reads one of its arguments. */
export function argumentKind(tool: string, key: string): 'shell' | 'code' | 'path' | 'text' {
  if (key === argumentFor({ tool }, 'command')) return 'shell';
  if (/^(code|script|command|cmd|sql|expression)$/.test(key) || key === argumentFor({ tool }, 'code'))
    return 'code';
  return /(^|_)(path|file|dir|workdir|url)s?$/.test(key) ? 'path' : 'text';
}

function strictly(values: Values): (name: string) => string {
  return (name) => {
    const value = valueOf(values, name);
    if (value === undefined)
      throw new Refusal('missing_value', `There is no whole, exact value for {{${name}}}.`);
    return value;
  };
}

function fill(template: string, lookup: Lookup, kind: 'code' | 'path' | 'text' = 'text'): string {
  return templatePieces(template)
    .map((piece) => {
      if ('text' in piece) return piece.text;
      const value = lookup(piece.name);
      if (value === null || piece.name === SKILL_DIR) return value ?? `{{${piece.name}}}`;
      if (kind === 'code' && !isNumeric(value)) {
        throw new Refusal(
          'unsafe_value',
          `{{${piece.name}}} stands inside code, where only a number or a date may.`,
        );
      }
      if (kind === 'path' && (value === '' || climbs(value))) {
        throw new Refusal(
          'unsafe_value',
          `{{${piece.name}}} is empty, or climbs out of its folder with "..".`,
        );
      }
      return value;
    })
    .join('');
}

function renderArgument(tool: string, key: string, value: unknown, lookup: Lookup): unknown {
  if (Array.isArray(value)) return value.map((each) => renderArgument(tool, key, each, lookup));
  if (typeof value === 'object' && value !== null) return renderArguments(tool, value, lookup);
  if (typeof value !== 'string') return value;
  const kind = argumentKind(tool, key);
  return kind === 'shell' ? renderCommand(value, lookup) : fill(value, lookup, kind);
}

function renderArguments(tool: string, args: object, lookup: Lookup): ToolCall['args'] {
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, renderArgument(tool, key, value, lookup)]),
  );
}

export interface Surroundings {
  /** The skill's folder. Without it a plan shows `{{skill_dir}}`. */
  skillDir?: string;
  /** The machine's own, unless given. */
  timeZone?: string;
}

/** The values known before the first step. */
export function startingValues(
  file: ReflexFile,
  slots: SlotValues,
  now: Date,
  { skillDir, timeZone }: Surroundings = {},
): Values {
  return {
    ...clockValues(file.clock, now, timeZone),
    ...slots,
    ...(skillDir ? { [SKILL_DIR]: skillDir } : {}),
  };
}

export function renderStep({ tool, args }: ReflexStep, values: Values): Attempt<{ call: ToolCall }> {
  return attempt(() => ({ call: { tool, args: renderArguments(tool, args, strictly(values)) } }));
}

/** A step as far as it is known: what earlier steps would supply stays as `{{step.name}}`. */
export function planStep({ tool, args }: ReflexStep, values: Values): Attempt<{ call: ToolCall }> {
  return attempt(() => ({
    call: { tool, args: renderArguments(tool, args, (name) => valueOf(values, name) ?? null) },
  }));
}

export function renderText(template: string, values: Values): string {
  return fill(template, strictly(values));
}

/** The reply, or null where the model goes on from the results. */
export function renderAnswer(
  { answer }: Pick<ReflexFile, 'answer'>,
  values: Values,
): Attempt<{ text: string | null }> {
  if (answer === MODEL) return { ok: true, text: null };
  return attempt(() => ({ text: answer === SILENT ? SILENT_REPLY : renderText(answer, values) }));
}
