import { Memo } from '../../../../shared/memo.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { SKILL_DIR, templatePieces } from '../../../../shared/reflex/template.ts';
import { type ShellHole, holesIn } from './holes.ts';
import { parseShell, TOO_NESTED } from '../../../steps/shell.ts';
import { isPlain, quoteFor } from './quote.ts';

export interface CommandTemplate {
  parts: (string | { name: string; hole: ShellHole })[];
  /** Why bash would not accept the command, whatever the values. */
  error: string | null;
}

/** A value that the request or a step supplies; null leaves the placeholder showing, as in a plan. */
export type Lookup = (name: string) => string | null;

const STAND_IN = 'xxxx';
const compiled = new Memo<CommandTemplate>(5000);

function compile(template: string): CommandTemplate {
  const pieces = templatePieces(template);
  const spans: { pos: number; end: number }[] = [];
  let source = '';
  for (const piece of pieces) {
    if ('name' in piece) spans.push({ pos: source.length, end: source.length + STAND_IN.length });
    source += 'name' in piece ? STAND_IN : piece.text;
  }
  const { error } = parseShell(source);
  if (error === TOO_NESTED) return { parts: [template], error };
  const holes = holesIn(source, spans);
  const parts = pieces.map((piece) =>
    'name' in piece ? { ...piece, hole: holes.shift() as ShellHole } : piece.text,
  );
  return { parts, error };
}

/** A command with the place of each placeholder judged. */
export function commandTemplate(template: string): CommandTemplate {
  return compiled.get(template, compile);
}

/** Digits and the separators of dates and times: no language reads them as an instruction. */
export function isNumeric(value: string): boolean {
  return /^\d+(?:[.:T_-]\d+)*$/.test(value);
}

export function climbs(value: string): boolean {
  return /(^|[\\/])\.\.([\\/]|$)/.test(value);
}

/** Why no value at all may stand in this hole, or null. */
export function holeFault(name: string, { role }: ShellHole): string | null {
  if (role === 'broken') return 'would join the $ or \\ before it (write \\$ for a dollar sign)';
  return role === 'program' && name !== SKILL_DIR ? 'would choose the program that runs' : null;
}

function valueFault(name: string, hole: ShellHole, value: string): string | null {
  if (/[\0\p{Surrogate}]/u.test(value)) return 'holds a character that no argument can carry';
  if (name === SKILL_DIR) return hole.role === 'code' && !isPlain(value) ? 'would need quoting twice' : null;
  if (value === '') return 'is empty';
  if (hole.role === 'code')
    return isNumeric(value) ? null : 'stands inside code, where only a number or a date may';
  if (hole.delimiter !== null) return null;
  if (hole.leads && value.startsWith('-')) return 'starts with "-" and would be read as an option';
  if (/^~(\/|$)/.test(value)) return 'starts with "~", which means nothing once quoted';
  if (climbs(value)) return 'climbs out of its folder with ".."';
  return hole.inJson && /["\\\p{Cc}]/u.test(value) ? 'would reshape the JSON around it' : null;
}

function written(hole: ShellHole, value: string): string {
  const bare = hole.role === 'code' || (hole.quoting === 'bare' && hole.mayStayBare && isPlain(value));
  return bare ? value : quoteFor(hole.quoting, value);
}

function linesEqualTo(text: string, line: string): number {
  return text.split('\n').filter((each) => each.trim() === line).length;
}

/** Fills a command in so that each value reaches its program as data, or refuses. */
export function renderCommand(template: string, lookup: Lookup): string {
  const { parts, error } = commandTemplate(template);
  if (error) throw new Refusal('bad_command', `The command is not valid bash: ${error}.`);
  const command = parts
    .map((part) => {
      if (typeof part === 'string') return part;
      const { name, hole } = part;
      const value = lookup(name);
      const fault = holeFault(name, hole) ?? (value === null ? null : valueFault(name, hole, value));
      if (fault) throw new Refusal('unsafe_value', `{{${name}}} ${fault}.`);
      return value === null ? `{{${name}}}` : written(hole, value);
    })
    .join('');
  for (const part of parts) {
    if (typeof part === 'string' || part.hole.delimiter === null) continue;
    if (linesEqualTo(command, part.hole.delimiter) !== linesEqualTo(template, part.hole.delimiter)) {
      throw new Refusal('unsafe_value', `{{${part.name}}} would end the here-document that it stands in.`);
    }
  }
  return command;
}
