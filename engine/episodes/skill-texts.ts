import { Memo } from '../../shared/memo.ts';
import type { Time } from '../../shared/time.ts';
import { frontmatterName } from '../hermes/skill-markers.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { shortHash } from '../text/short-hash.ts';

const SKILL_DIR = '${HERMES_SKILL_DIR}';
const SESSION_ID = '${HERMES_SESSION_ID}';

/** A SKILL.md as a transcript showed it. */
export interface SkillText {
  hash: string;
  text: string;
  first_seen: Time;
  last_seen: Time;
  /** False when a secret was masked or a template variable put back: never write such a text to disk. */
  exact: boolean;
}

export interface SeenText extends Pick<SkillText, 'hash' | 'text' | 'exact'> {
  skill: string;
}

/** Hermes fills in a skill's folder when it loads it, and a cron run does not record which folder that was. */
function withFolderVariable(text: string): string {
  const name = /[/\\]skills[/\\]/.test(text) ? frontmatterName(text) : undefined;
  if (!name || !/^[\w.-]+$/.test(name)) return text;
  const folder = `(?<![\\w.~/\\\\:}-])(?:[A-Z]:)?[/\\\\][^\\s"'\`]{0,200}?[/\\\\]skills[/\\\\](?:[\\w.-]+[/\\\\]){0,4}${name.replaceAll('.', '\\.')}(?![\\w-])`;
  return text.replace(new RegExp(folder, 'g'), () => SKILL_DIR);
}

/** The `text_hash` of a SKILL.md, the same for the file on disk and for every way in which Hermes loads it. */
export function skillTextHash(text: string): string {
  const plain = withFolderVariable(text.replaceAll('\r\n', '\n').trim());
  return shortHash(plain);
}

// A cron job loads the same long text on every run.
const recent = new Memo<Omit<SeenText, 'skill'>>(600);

export function seenText(skill: string, loaded: string, dir: string | null, sessionId: string): SeenText {
  const shown = loaded.trim();
  const inFolder = dir ? shown.replaceAll(dir, () => SKILL_DIR) : shown;
  // Real ids are long; a short one could be any word of the text.
  const template = sessionId.length > 12 ? inFolder.replaceAll(sessionId, () => SESSION_ID) : inFolder;
  const seen = recent.get(template, () => {
    const text = maskSecrets(withFolderVariable(template));
    return { hash: skillTextHash(template), text: `${text}\n`, exact: text === template };
  });
  return { skill, hash: seen.hash, text: seen.text, exact: seen.exact && template === shown };
}

export function noteSkillText(desk: Desk, { skill, hash, text, exact }: SeenText, at: Time): void {
  const { store } = desk;
  if (!store.sql('SELECT 1 FROM skill_text_bodies WHERE hash = ?').get(hash))
    store.sql('INSERT INTO skill_text_bodies VALUES (?, ?)').run(hash, text);
  store
    .sql(
      `INSERT INTO skill_texts VALUES (@skill, @hash, @exact, @at, @at)
       ON CONFLICT DO UPDATE SET first_seen = min(first_seen, @at), last_seen = max(last_seen, @at)
       WHERE @at < first_seen OR @at > last_seen`,
    )
    .run({ skill, hash, exact: Number(exact), at });
}

/** Each text of a skill that transcripts hold, oldest first. */
export function skillTexts(desk: Desk, skill: string): SkillText[] {
  return desk.store
    .sql<Omit<SkillText, 'exact'> & { exact: number }>(
      `SELECT hash, text, first_seen, last_seen, exact FROM skill_texts JOIN skill_text_bodies USING (hash)
       WHERE skill = ? ORDER BY first_seen`,
    )
    .all(skill)
    .map((row) => ({ ...row, exact: row.exact === 1 }));
}
