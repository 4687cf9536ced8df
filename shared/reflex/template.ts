/** `{{slot}}` or `{{step.capture}}`. A `!` after the braces keeps them as text: `{{!end}}` gives `{{end}}`. */
const BRACES = /\{\{(!*)([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)?)\}\}/g;

export const SKILL_DIR = 'skill_dir';

export type TemplatePiece = { text: string } | { name: string };

/** Placeholder names, such as `day` and `log.output`, with their values. */
export type Values = Record<string, string>;

export function templatePieces(template: string): TemplatePiece[] {
  const pieces: TemplatePiece[] = [];
  let text = '';
  let from = 0;
  for (const { 0: whole, 1: bangs = '', 2: name = '', index } of template.matchAll(BRACES)) {
    text += template.slice(from, index);
    from = index + whole.length;
    if (bangs) {
      text += `{{${bangs.slice(1)}${name}}}`;
      continue;
    }
    if (text) pieces.push({ text });
    pieces.push({ name });
    text = '';
  }
  text += template.slice(from);
  return text ? [...pieces, { text }] : pieces;
}

export function placeholdersIn(template: string): string[] {
  return templatePieces(template).flatMap((piece) => ('name' in piece ? [piece.name] : []));
}

/** The template that renders to exactly `text`. */
export function literalTemplate(text: string): string {
  return text.replace(BRACES, '{{!$1$2}}');
}

export function valueOf(values: Values, name: string): string | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
