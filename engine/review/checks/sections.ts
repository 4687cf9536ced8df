import { withoutBom } from '../../../shared/line-endings.ts';

interface Heading {
  index: number;
  level: number;
  title: string;
}

/** A heading that is not made with #: underlined, or in HTML. */
function otherHeading(lines: string[], index: number): Heading | undefined {
  const [line = '', below = ''] = lines.slice(index, index + 2);
  const [, level, title] = /^\s*<h([1-6])\b[^>]*>(.*)/i.exec(line) ?? [];
  if (title !== undefined) return { index, level: Number(level), title };
  const underlined = /^ {0,3}(=+|-+)$/.test(below) && /^(?![-*+>|] |\d+[.)] )\S/.test(line);
  return underlined ? { index, level: below.includes('=') ? 1 : 2, title: line } : undefined;
}

function headingsOf(lines: string[], other?: typeof otherHeading): Heading[] {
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
      const heading =
        marks && title ? { index, level: marks.length, title: title.trim() } : other?.(lines, index);
      if (heading) headings.push(heading);
    }
  }
  return headings;
}

function linesOf(markdown: string): string[] {
  return withoutBom(markdown)
    .split('\n')
    .map((line) => line.trimEnd());
}

/**
 * A Markdown text's sections by heading, each with its subsections, and without blank lines or line endings.
 * Sections of one heading are joined, so a second copy that says otherwise counts as a change to the first.
 */
export function sectionsOf(markdown: string): Map<string, string> {
  const lines = linesOf(markdown);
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

/** A line that introduces what follows: it ends in a colon, is emphasised whole, or opens a fold or a strike-through. */
const LEAD_IN =
  /[:：][*_]*$|^[>\s]*(\*\*|__)[^*_]+\1$|<(details|summary|del|s|strike|blockquote)\b[^>]*>(.*<\/summary>)?$/i;

/**
 * What each copy of a section stands under, outermost first: the headings that hold it, and a
 * heading or lead-in that stands right above it with no text of its own.
 */
export function sectionPaths(markdown: string, title: string): string[][] {
  const lines = linesOf(markdown);
  const headings = headingsOf(lines, otherHeading);
  const above = (at: number): string[] => {
    const heading = headings[at];
    if (!heading) return [];
    const parent = headings.findLastIndex(({ level }, n) => n < at && level < heading.level);
    const last = lines.findLastIndex((line, n) => n < heading.index && !/^[\s=*_-]*$/.test(line));
    const previous = headings[at - 1];
    const isOwn = parent === at - 1 && previous?.index === last;
    const inFrontmatter = lines[0] === '---' && last < lines.indexOf('---', 1);
    const leadIn = previous?.index === last ? previous.title : LEAD_IN.test(lines[last] ?? '') && lines[last];
    const outer = headings[parent];
    return [
      ...(outer ? [...above(parent), outer.title] : []),
      ...(leadIn && !isOwn && !inFrontmatter ? [leadIn.trim()] : []),
    ];
  };
  return headings.flatMap((heading, at) => (heading.title === title ? [above(at)] : []));
}
