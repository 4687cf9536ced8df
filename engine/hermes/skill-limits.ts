import { SKILL_FILE, SUPPORT_FOLDERS } from './skills.ts';
import { parseMapping } from './yaml.ts';

const MAX_CHARACTERS = 100_000;
const MAX_DESCRIPTION = 1024;
const MAX_FILE_BYTES = 1_048_576;

/** Hermes counts code points, as Python does. */
export function characters(text: string): number {
  return Array.from(text).length;
}

export function isSkillName(name: string): boolean {
  return /^[a-z0-9][a-z0-9._-]{0,63}$/.test(name);
}

/** `skill_manage` writes SKILL.md and the files under four folders, and nothing else. */
export function isWritablePath(path: string): boolean {
  const [folder = '', ...rest] = path.split('/');
  return path === SKILL_FILE || (SUPPORT_FOLDERS.has(folder) && rest.length > 0);
}

function frontmatterFault(text: string): string | null {
  const [whole, yaml] = /^\uFEFF?---([\s\S]*?)\n---\s*\n/.exec(text) ?? [];
  if (whole === undefined) return 'It must start with frontmatter between two --- lines, and then a body.';
  const parsed = parseMapping(`${yaml}\n`);
  if ('error' in parsed) return `Its frontmatter is not YAML: ${parsed.error}.`;
  const { document } = parsed;
  const missing = ['name', 'description'].find((key) => !document.has(key));
  if (missing) return `Its frontmatter has no ${missing}.`;
  const length = characters(String(document.get('description')));
  if (length > MAX_DESCRIPTION)
    return `Its description has ${length} characters; Hermes allows ${MAX_DESCRIPTION}.`;
  return text.slice(whole.length).trim() === '' ? 'It has nothing after its frontmatter.' : null;
}

/** Why Hermes would refuse to write this file of a skill, or null. */
export function skillFileFault(path: string, text: string): string | null {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) return "It is larger than Hermes's limit of 1 MiB.";
  const length = characters(text);
  if (length > MAX_CHARACTERS) return `It has ${length} characters; Hermes allows ${MAX_CHARACTERS}.`;
  return path === SKILL_FILE ? frontmatterFault(text) : null;
}
