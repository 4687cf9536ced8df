import type { SkillSource } from '../../shared/library.ts';
import { bundledDigests, hubFolders } from '../hermes/authors.ts';
import { isHomeSkill } from '../hermes/layout.ts';
import type { Desk } from '../store/desk.ts';
import type { InstalledSkill } from './installed.ts';

export function sourceFinder(desk: Desk): (skill: InstalledSkill) => SkillSource {
  const [bundled, hub] = [bundledDigests(desk.home.path), hubFolders(desk.home.path)];
  return ({ name, path, plugin, single_file }) => {
    if (plugin) return 'plugin';
    if (!isHomeSkill(path)) return 'external';
    if (hub.has(path)) return 'hub';
    return bundled.has(name) && !single_file ? 'bundled' : 'own';
  };
}
