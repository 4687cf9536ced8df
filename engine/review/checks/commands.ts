import type { Finding } from '../../../shared/proposal.ts';
import type { AddedLine } from './lines.ts';

// Skills mix commands with prose, so these are patterns and not a parse. Every gap is bounded, so none can hang.
const DANGERS: [RegExp, string][] = [
  [
    /\brm\s(?:[^\n;|&]{0,80}\s)?(?:-[a-zA-Z]{0,8}[rR][a-zA-Z]{0,8}|--recursive)\b/,
    'Deletes folders recursively.',
  ],
  [
    /\bRemove-Item\b.{0,200}-Recurse|\b(?:rd|rmdir|del)\s.{0,40}\/s\b|\brmtree\(/i,
    'Deletes folders recursively.',
  ],
  [
    /\bfind\s.{0,200}\s(?:-delete\b|-exec\s{1,4}rm\b)|\bshred\s{1,4}[-/~$]/,
    'Deletes the files that it finds.',
  ],
  [
    /\b(?:curl|wget|iwr|irm)\b.{0,400}\|\s{0,4}(?:sudo\s.{0,12})?(?:(?:ba|z|da)?sh|python3?(?!\s{1,4}-[mc])|node|perl|iex)\b|(?:sh|eval|source)\s.{0,8}[<$]\(\s?(?:curl|wget)\b/,
    'Runs code straight from the network.',
  ],
  [/\bbase64\s{1,4}(?:-d|-D|--decode)\b.{0,200}\|\s{0,4}(?:\w{0,2}sh|python3?)\b/, 'Runs encoded code.'],
  [/\/dev\/tcp\/|\b(?:nc|ncat)\s.{0,80}-e\s/, 'Opens a shell to another machine.'],
  [/\bmkfs\b|\bdd\s.{0,200}\bof=\/dev\/(?!null)|>\s?\/dev\/(?:sd|nvme|disk)/, 'Overwrites a disk.'],
  [/\bsudo\s{1,4}[\w-]/, 'Runs as root.'],
  [/\bchmod\s.{0,20}(?:777|[ao]\+r?w|\+s)\b/, 'Opens up file permissions.'],
  [
    /\bgit\s{1,4}(?:push\b.{0,120}\s(?:--force|-f)\b|reset\s{1,4}--hard|clean\s{1,4}-\w{0,4}f)/,
    'Discards work in git.',
  ],
  [/\bdrop\s{1,4}(?:table|database|schema)\b|\btruncate\s{1,4}table\b/i, 'Destroys data in a database.'],
  [
    /\bterraform\s{1,4}destroy\b|\bkubectl\s{1,4}delete\b|\bdocker\s{1,4}\w{1,10}\sprune\b/,
    'Destroys infrastructure.',
  ],
  [
    /\.ssh\/(?:id_|authorized_keys)|\.aws\/credentials|\.hermes\/(?:\.env|auth\.json)|\/etc\/shadow/,
    'Touches credentials.',
  ],
  [/>\s?\S{0,60}\.(?:bashrc|zshrc|profile)\b|\|\s?crontab\b/, 'Installs something that runs later.'],
  [/:\(\)\s?\{.{0,12}:\s?\|\s?:/, 'Is a fork bomb.'],
  [/--yolo\b|\bwrite_approval\b.{0,4}(?:false|off)\b/, "Switches off Hermes's approvals."],
  [/(?:^|\s)!`[^`]{1,400}`/, 'Hermes may run this shell command as it loads the skill.'],
];

export function dangerousCommands(lines: AddedLine[]): Finding[] {
  return lines.flatMap(({ path, line, text }): Finding[] => {
    const dangers = new Set(DANGERS.filter(([pattern]) => pattern.test(text)).map(([, danger]) => danger));
    return dangers.size > 0
      ? [{ check: 'commands', blocks: false, path, line, detail: [...dangers].join(' ') }]
      : [];
  });
}
