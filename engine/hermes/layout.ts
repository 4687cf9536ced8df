// Names in a home that code outside this folder needs. A file with a reader of its own is named beside that reader.

export const SKILLS_FOLDER = 'skills';
/** In a home it holds cron jobs' scripts; in a skill, the skill's own. */
export const SCRIPTS_FOLDER = 'scripts';
export const CONFIG_FILE = 'config.yaml';
export const ENV_FILE = '.env';
export const STATE_FILE = 'state.db';

/** The files that may hold a provider's keys. */
export const KEY_FILES = [ENV_FILE, 'auth.json', CONFIG_FILE];

/** The path from the home of a skill's folder, given any categories and then its name. */
export const homeSkillPath = (...folders: string[]): string => [SKILLS_FOLDER, ...folders].join('/');

/** False for a skill in one of `skills.external_dirs`. */
export const isHomeSkill = (path: string): boolean => path.startsWith(`${SKILLS_FOLDER}/`);
