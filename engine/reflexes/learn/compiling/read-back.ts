import { isReadOnly } from '../../../steps/effects.ts';
import { textLines } from '../../program/checks/lines.ts';
import type { Observed } from '../branches/observed.ts';
import { piecesOf } from '../branches/pieces.ts';
import type { RunHistory } from './step-checks.ts';

/** The output's last line as a template, if it is made of the run's own values alone. */
function recordIn({ sources, known }: Observed, id: string): string | null {
  const { output = '', whole = false } = sources[id] ?? {};
  const pieces = piecesOf(textLines(output).at(-1) ?? '', known);
  const isRecord = pieces.every(({ kind, text }) => kind === 'known' || /^[,;|"]*$/.test(text));
  return whole && isRecord
    ? pieces.map((piece) => (piece.kind === 'known' ? `{{${piece.name}}}` : piece.text)).join('')
    : null;
}

/**
 * The line that a last step looks for, where it only reads back the record that a write has just added to a file.
 * The older records above that line are no news, so the answer does not rest on them.
 */
export function readBackLine({ file, examples, runs }: RunHistory): string | null {
  const [last, ...earlier] = (examples.at(-1)?.core ?? []).map(({ call }) => isReadOnly(call)).reverse();
  const slots = Object.keys(file.slots);
  if (!last || !earlier.includes(false) || slots.length === 0) return null;
  const [line = null, ...others] = runs.map((run) => recordIn(run, file.steps.at(-1)?.id ?? ''));
  return others.every((other) => other === line) && slots.every((name) => line?.includes(`{{${name}}}`))
    ? line
    : null;
}
