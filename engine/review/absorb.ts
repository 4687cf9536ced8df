import { posix } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { textToEdit } from '../text/decode.ts';
import {
  type Manifest,
  readManifest,
  sameContent,
  saveManifest,
  blobOf,
  readBlob,
} from '../versions/snapshots.ts';
import { withFiles } from './changes.ts';
import type { Change } from './items.ts';

/** A paragraph, a table, a code block or one item of a list. */
interface Block {
  text: string;
  /** The headings above it and the paragraph that leads into it: "Never" or "Avoid these:" gives it its meaning. */
  context: string[];
  listed: boolean;
}

function blocksOf(markdown: string): Block[] {
  type Node = ReturnType<typeof fromMarkdown>['children'][number];
  const source = ({ position }: Pick<Node, 'position'>): string =>
    markdown.slice(position?.start.offset, position?.end.offset).trimEnd();
  let headings: { depth: number; text: string }[] = [];
  let lead: string[] = [];
  return fromMarkdown(markdown).children.flatMap((node, at): Block[] => {
    if (node.type === 'heading') {
      lead = [];
      // The first heading is the skill's title.
      if (at === 0 && node.depth === 1) return [];
      const text = `${'#'.repeat(Math.min(6, Math.max(3, node.depth + 1)))} ${node.children.map(source).join(' ')}`;
      headings = [...headings.filter(({ depth }) => depth < node.depth), { depth: node.depth, text }];
      return [];
    }
    const isProse = node.type === 'paragraph' && !source(node).startsWith('|');
    const context = [...headings.map(({ text }) => text), ...(isProse ? [] : lead)];
    if (isProse) lead = [source(node)];
    const listed = node.type === 'list';
    return (listed ? node.children : [node]).map((one) => ({ text: source(one), context, listed }));
  });
}

/** Neither a list's numbering nor the wrapping of lines makes another block. */
const keyOf = ({ text, context, listed }: Block): string =>
  [...context, listed ? text.replace(/^\S+/, '') : text].join('\0').replace(/\s+/g, ' ');

/** The skill's text, then each block that only the other has, whole and under its own headings. */
function absorbing(text: string, other: string, otherName: string): string {
  const known = new Set(blocksOf(parseSkill(text).body).map(keyOf));
  let [added, said, inList] = ['', [] as string[], false];
  for (const block of blocksOf(parseSkill(other).body).filter((one) => !known.has(keyOf(one)))) {
    const first = block.context.findIndex((line, at) => line !== said[at]);
    const unsaid = first < 0 ? [] : block.context.slice(first);
    const gap = inList && block.listed && unsaid.length === 0 ? '\n' : '\n\n';
    added += gap + [...unsaid, block.text].join('\n\n');
    [said, inList] = [[...block.context, block.text], block.listed];
  }
  return added ? withEndingsOf(text, `${plainText(text).trimEnd()}\n\n## From ${otherName}${added}\n`) : text;
}

function textOf(desk: Desk, skill: string, files: Manifest): string {
  const blob = blobOf(files.get(SKILL_FILE));
  return textToEdit(blob ? readBlob(desk, blob) : null, `The ${SKILL_FILE} of ${skill}`);
}

function freePath(path: string, owner: string, taken: (path: string) => boolean): string {
  const { dir, name, ext } = posix.parse(path);
  const free = posix.join(dir, `${name}-${owner.replace(/[^\p{L}\p{N}_-]+/gu, '-')}${ext}`);
  return taken(free) ? freePath(free, owner, taken) : free;
}

/** `into` with the other skill's text and files. A file whose name is taken gets another, in that text too. */
export function absorbed(desk: Desk, into: Change, from: { name: string; next: string }): Change {
  const [own, theirs] = [readManifest(desk, into.next), readManifest(desk, from.next)];
  const files: Manifest = new Map(own);
  let theirText = textOf(desk, from.name, theirs);
  for (const [path, entry] of theirs) {
    if (path === SKILL_FILE || sameContent(own.get(path), entry)) continue;
    const place = own.has(path)
      ? freePath(path, from.name, (one) => files.has(one) || theirs.has(one))
      : path;
    files.set(place, entry);
    theirText = theirText
      .split(path)
      .reduce(
        (before, after) => before + (/[\w-]$/.test(before) || /^\.?[\w-]/.test(after) ? path : place) + after,
      );
  }
  const text = absorbing(textOf(desk, into.name, own), theirText, from.name);
  return withFiles(desk, { ...into, next: saveManifest(desk, files) }, { [SKILL_FILE]: text });
}
