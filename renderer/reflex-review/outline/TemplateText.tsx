import type { ReactNode } from 'react';
import { templatePieces } from '../../../shared/reflex/template.ts';

interface Props {
  text: string;
  /** What stands for a placeholder; by default its name. */
  value?: (name: string) => ReactNode;
}

export function TemplateText({ text, value }: Props): ReactNode {
  return templatePieces(text).map((piece, index) => (
    <span key={index}>
      {'text' in piece
        ? piece.text
        : (value?.(piece.name) ?? <span className="outline-value">{piece.name}</span>)}
    </span>
  ));
}
