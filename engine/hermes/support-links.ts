import { SUPPORT_FOLDERS } from './skills.ts';

const SKILL_DIR = String.raw`\$\{?(?:HERMES_)?SKILL_DIR\}?/|<?SKILL_DIR>?/|\{baseDir\}/`;
const MENTION = new RegExp(
  String.raw`(?<link>\]\(<?)?(?<![\p{L}\d_./~\\}>$-])(?:(?<own>${SKILL_DIR})|\./)?` +
    String.raw`(?<path>(?<folder>${[...SUPPORT_FOLDERS].join('|')})/[\p{L}\d_./%-]*[\p{L}\d_]\.[a-z][a-z\d]{0,7})(?![\w*{</-])`,
  'gu',
);
const FENCE = /^\s*(```|~~~)/;

export interface DeadLink {
  /** Inside the skill's folder. */
  path: string;
  line: number;
}

/**
 * The support files that a SKILL.md sends the agent to, and that `has` does not find. A bare `scripts/build.sh`
 * may be the project's own, so it counts only if the skill has that folder, or has lost other files too.
 * A path in a code block may be an example, so there the folder must exist.
 */
export function deadLinks(text: string, has: (path: string) => boolean): DeadLink[] {
  const found: (DeadLink & { sure: boolean })[] = [];
  let fenced = false;
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    if (FENCE.test(line)) fenced = !fenced;
    for (const { groups: { link, own, path: typed = '', folder = '' } = {} } of line.matchAll(MENTION)) {
      const path = link ? typed.replaceAll('%20', ' ') : typed;
      if (path.includes('..') || has(path)) continue;
      const sure = !!own || has(folder) || (!fenced && (!!link || folder === 'references'));
      if (sure || !fenced) found.push({ path, line: at + 1, sure });
    }
  }
  if (!found.some(({ sure }) => sure)) return [];
  return found
    .filter(({ path }, at) => found.findIndex((other) => other.path === path) === at)
    .map(({ path, line }) => ({ path, line }));
}
