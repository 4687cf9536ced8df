import { editConfig, type HermesConfig } from './config.ts';
import { isEnabledPlugin } from './plugin-skills.ts';
import { parseMapping, stringsAt, valueAt } from './yaml.ts';

const NAME = 'reflex-desk';

/** From the home's root. */
export const PLUGIN_FOLDER = `plugins/${NAME}`;

const ENABLED = ['plugins', 'enabled'];
const DISABLED = ['plugins', 'disabled'];

export function isPluginEnabled({ values }: Pick<HermesConfig, 'values'>): boolean {
  return isEnabledPlugin({ values }, NAME);
}

function listed(config: string, path: string[], wanted: boolean): string {
  const parsed = parseMapping(config);
  const names = 'values' in parsed ? stringsAt(parsed.values, path) : [];
  if ('values' in parsed && names.includes(NAME) === wanted) return config;
  return editConfig(config, path, wanted ? [...names, NAME] : names.filter((name) => name !== NAME));
}

/** config.yaml's text with the plugin on or off. Hermes's list of disabled plugins overrules the other. */
export function withPlugin(config: string, enabled: boolean): string {
  return enabled ? listed(listed(config, DISABLED, false), ENABLED, true) : listed(config, ENABLED, false);
}

/** The configured API mode, if it is one in which the plugin cannot stand in for the model. */
export function unsupportedMode({ values }: HermesConfig): string | null {
  const said = ['api_mode', 'openai_runtime', 'provider'].flatMap((key) => stringsAt(values, ['model', key]));
  return said.find((mode) => ['codex_app_server', 'bedrock_converse', 'bedrock'].includes(mode)) ?? null;
}

/** The model calls that Hermes makes for itself around a turn, reflex or not, each with the setting that stops it. */
export function sideCalls({ values }: HermesConfig): string[] {
  const at = (path: string): unknown => valueAt(values, path.split('.'));
  const reviews = at('skills.creation_nudge_interval') !== 0 || at('memory.nudge_interval') !== 0;
  return [
    at('auxiliary.title_generation.enabled') !== false &&
      'session titles (set auxiliary.title_generation.enabled to false)',
    (at('approvals.mode') ?? 'smart') === 'smart' && 'smart approvals (set approvals.mode to manual)',
    reviews && 'background reviews (set skills.creation_nudge_interval and memory.nudge_interval to 0)',
    at('agent.verify_on_stop') !== false &&
      "verifying code that a step wrote, which replaces the reflex's answer (set agent.verify_on_stop to false)",
  ].filter((call) => call !== false);
}
