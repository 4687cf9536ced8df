import { existsSync, readdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { fileText } from '../text/decode.ts';
import { type HermesConfig, readConfig } from './config.ts';
import { SKILLS_FOLDER } from './layout.ts';
import { parseMapping, stringsAt } from './yaml.ts';

const PLUGINS_FOLDER = 'plugins';

function manifestOf(homePath: string, folder: string): string | undefined {
  return ['plugin.yaml', 'plugin.yml']
    .map((name) => join(homePath, PLUGINS_FOLDER, folder, name))
    .find((file) => existsSync(file));
}

/** A plugin registers its skills in code, from any path. Hermes's guide has them in its `skills/`, so the desk looks there. */
export function pluginSkillRoots(homePath: string): string[] {
  try {
    return readdirSync(join(homePath, PLUGINS_FOLDER))
      .filter((folder) => manifestOf(homePath, folder))
      .map((folder) => `${PLUGINS_FOLDER}/${folder}/${SKILLS_FOLDER}`)
      .filter((root) => existsSync(join(homePath, root)));
  } catch {
    return [];
  }
}

export interface SkillPlugin {
  /** Its skills are called `name:skill`. */
  name: string;
  enabled: boolean;
}

function declaredName(manifest: string): string | undefined {
  try {
    const parsed = parseMapping(fileText(manifest));
    return 'values' in parsed ? stringsAt(parsed.values, ['name'])[0] : undefined;
  } catch {
    return undefined;
  }
}

/** Hermes's lists take a plugin's name or its folder's, and the disabled ones overrule the enabled. */
export function isEnabledPlugin({ values }: Pick<HermesConfig, 'values'>, ...names: string[]): boolean {
  const lists = (key: string): boolean =>
    stringsAt(values, ['plugins', key]).some((one) => names.includes(one));
  return lists('enabled') && !lists('disabled');
}

/** The plugin that provides the skill at this path. None does if the folder is also one of `skills.external_dirs`. */
export function pluginOf(homePath: string, skillPath: string): SkillPlugin | null {
  const [full, plugins] = [resolve(homePath, skillPath), resolve(homePath, PLUGINS_FOLDER) + sep];
  if (!full.startsWith(plugins)) return null;
  const [folder = ''] = full.slice(plugins.length).split(sep);
  const [config, manifest] = [readConfig(homePath), manifestOf(homePath, folder)];
  if (!manifest || config.externalDirs.some((dir) => full.startsWith(dir + sep))) return null;
  const name = declaredName(manifest) ?? folder;
  return { name, enabled: isEnabledPlugin(config, name, folder) };
}

/** Whether `plugin:skill` names an enabled plugin whose skills the desk cannot see, such as one that pip installed. */
export function isOfUnseenPlugin(homePath: string, name: string): boolean {
  const [plugin = '', skill] = name.split(':');
  const isSeen = (root: string): boolean => pluginOf(homePath, root)?.name === plugin;
  return !!skill && isEnabledPlugin(readConfig(homePath), plugin) && !pluginSkillRoots(homePath).some(isSeen);
}
