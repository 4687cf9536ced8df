export type Quoting = 'bare' | 'single' | 'double' | 'heredoc' | 'quoted_heredoc';

/** Text that means only itself to the shell. */
export function isPlain(text: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(text);
}

/** `text` as it must be written at a place that is already quoted in this way. */
export function quoteFor(quoting: Quoting, text: string): string {
  switch (quoting) {
    case 'bare':
      return `'${quoteFor('single', text)}'`;
    case 'single':
      return text.replaceAll("'", "'\\''");
    case 'double':
      return text.replace(/[\\$`"]/g, '\\$&');
    case 'heredoc':
      return text.replace(/[\\$`]/g, '\\$&');
    case 'quoted_heredoc':
      return text;
  }
}

/** One shell word whose value is `text`. */
export function quoteWord(text: string): string {
  return isPlain(text) ? text : quoteFor('bare', text);
}

/** As `quoteWord`, but a leading `~` still means the home folder. */
export function quotePath(path: string): string {
  if (path === '~' || path === '~/') return '~';
  return path.startsWith('~/') ? `~/${quoteWord(path.slice(2))}` : quoteWord(path);
}
