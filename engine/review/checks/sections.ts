interface Heading {
  index: number;
  level: number;
  title: string;
}

function headingsOf(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  // What ends the frontmatter, code or comment that we are inside, where a # starts no heading.
  let closer: string | null = null;
  for (const [index, line] of lines.entries()) {
    if (closer) {
      if (closer === '-->' ? line.includes(closer) : line.trim().startsWith(closer)) closer = null;
    } else if (index === 0 && line === '---') closer = '---';
    else if (line.lastIndexOf('<!--') > line.lastIndexOf('-->') && line.trim().startsWith('<!--'))
      closer = '-->';
    else {
      closer = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1] ?? null;
      const [, marks, title] = /^ {0,3}(#{1,6})\s(.+)$/.exec(line) ?? [];
      if (marks && title) headings.push({ index, level: marks.length, title: title.trim() });
    }
  }
  return headings;
}

/**
 * A Markdown text's sections by heading, each with its subsections, and without blank lines or line endings.
 * Sections of one heading are joined, so a second copy that says otherwise counts as a change to the first.
 */
export function sectionsOf(markdown: string): Map<string, string> {
  const lines = markdown
    .replace(/^\uFEFF/, '')
    .split('\n')
    .map((line) => line.trimEnd());
  const headings = headingsOf(lines);
  const sections = new Map<string, string>();
  for (const [at, { index, level, title }] of headings.entries()) {
    let next = at + 1;
    while ((headings[next]?.level ?? 0) > level) next++;
    const text = lines
      .slice(index + 1, headings[next]?.index)
      .filter(Boolean)
      .join('\n');
    sections.set(title, sections.has(title) ? `${sections.get(title)}\n${text}` : text);
  }
  return sections;
}
