import type { ReactNode } from 'react';

/** A message, with what it has between backticks set as code. All of it stays text. */
export function Prose({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <span className={className}>
      {text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? <code key={n}>{part}</code> : part))}
    </span>
  );
}
