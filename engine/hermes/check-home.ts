import { stringify } from 'yaml';
import type { HermesConfig } from './config.ts';
import { stringsAt, valueAt } from './yaml.ts';

/** The wire format that the home's provider speaks, since the plugin answers each in its own way. */
function apiModeOf({ values }: HermesConfig): string {
  const said = ['api_mode', 'provider'].flatMap((key) => stringsAt(values, ['model', key]));
  if (said.some((word) => word === 'anthropic_messages' || word === 'anthropic')) return 'anthropic_messages';
  return said.some((word) => word === 'codex_responses' || word === 'openai-codex')
    ? 'codex_responses'
    : 'chat_completions';
}

/** The operator's settings that decide whether a plugin can work. No key, hook, server or other plugin is among them. */
export function pluginSettingsOf(config: HermesConfig): { api_mode: string; plugins: object } {
  const kept = ['isolation', 'allow_deprecated_imports'].map((key) => [
    key,
    valueAt(config.values, ['plugins', key]) ?? undefined,
  ]);
  return { api_mode: apiModeOf(config), plugins: Object.fromEntries(kept) as object };
}

/** config.yaml for a scratch home that has the plugin alone, and whose model is at `url`. */
export function checkConfig(config: HermesConfig, url: string): string {
  const { api_mode, plugins } = pluginSettingsOf(config);
  return stringify({
    model: { provider: 'custom:none', default: 'none', context_length: 200_000 },
    custom_providers: [{ name: 'none', base_url: `${url}/v1`, api_key: 'none', api_mode }],
    plugins: { ...plugins, enabled: ['reflex-desk'] },
    terminal: { backend: 'local' },
    approvals: { mode: 'manual', timeout: 1 },
    security: { tirith_enabled: false, allow_lazy_installs: false },
    platform_toolsets: { cli: ['terminal', 'file'] },
    auxiliary: { title_generation: { enabled: false } },
    skills: { creation_nudge_interval: 0 },
    memory: { nudge_interval: 0 },
    agent: { environment_probe: false, api_max_retries: 1 },
  });
}

/** Files under Hermes's own folder, one of which any update rewrites. */
export const CHANGED_BY_UPDATES = [
  'hermes_cli/__init__.py',
  'hermes_cli/plugins.py',
  'run_agent.py',
  'install-stamp.json',
  '.git/logs/HEAD',
];
