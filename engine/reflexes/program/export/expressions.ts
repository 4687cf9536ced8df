import { templatePieces } from '../../../../shared/reflex/template.ts';

/** A JSON string is also a Python string. */
export const py = (value: string | string[] | undefined): string =>
  value === undefined ? 'None' : JSON.stringify(value);
export const ref = (name: string): string => `v[${py(name)}]`;
export const joined = (parts: string[]): string => parts.join(' + ') || '""';
export const check = (condition: string, problem: string): string => `require(${condition}, ${py(problem)})`;

/** A template as a Python expression. */
export function text(template: unknown, guard = (value: string): string => value): string {
  return joined(
    templatePieces(typeof template === 'string' ? template : '').map((piece) =>
      'text' in piece ? py(piece.text) : guard(ref(piece.name)),
    ),
  );
}
