import type { SkillSource } from '../../shared/library.ts';

export const SOURCE_NAMES: Record<SkillSource, string> = {
  own: 'Own',
  bundled: 'Bundled',
  hub: 'Hub',
  plugin: 'Plugin',
  external: 'External',
};
