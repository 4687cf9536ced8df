import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { CheckScript } from '../../engine/routing/plugin/check-script.ts';
import type { PluginStatus } from '../../shared/contract/plugin.ts';
import { bridgeCommand } from '../bridge.ts';
import { immediate, indexed, type CommandContext, type CommandOutput } from '../command.ts';
import { warn } from '../terminal.ts';

const bullets = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');

function statusText({ installed, enabled, up_to_date, folder, last_request_at }: PluginStatus): string {
  if (!installed) return 'The plugin is not installed. Run `reflex-desk plugin install`.';
  return [
    `Installed in ${folder}, and ${enabled ? 'enabled' : 'not enabled in config.yaml'}.`,
    ...(up_to_date ? [] : ['It differs from the one that this desk has: run `reflex-desk plugin install`.']),
    last_request_at
      ? `Hermes last asked about a request at ${last_request_at}.`
      : 'Hermes has not contacted the desk yet.',
  ].join('\n');
}

const AFTERWARDS = {
  install:
    'Installed. No routing was changed. Restart Hermes, and its gateway, to load the plugin.\n`reflex-desk doctor` checks that it works there.',
  uninstall: 'Uninstalled. A running Hermes stops asking the desk from its next request.',
};

async function change(
  verb: keyof typeof AFTERWARDS,
  { api, desk, options }: CommandContext<{ dryRun?: boolean }>,
): Promise<CommandOutput> {
  const status = await api.plugin.status();
  const changes = status[`${verb}_changes`];
  if (changes.length === 0) return { json: { ...status, changes }, text: `The plugin is already ${verb}ed.` };
  warn(`In ${desk.home.path}, this will:\n${bullets(changes)}`);
  if (options.dryRun) return { json: { ...status, changes: [] }, text: 'Nothing was changed.' };
  return { json: await api.plugin[verb](), text: AFTERWARDS[verb] };
}

/** What the plugin starts in the check's scratch home. Hermes may end at any line, so the verdict is written at each. */
async function playCheck(file: string): Promise<void> {
  const script = new CheckScript();
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = script.receive(line);
    writeFileSync(file, JSON.stringify(script.fault));
    process.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}

export function pluginCommands(program: Command): void {
  const plugin = program
    .command('plugin')
    .description('install or remove the plugin through which reflexes run');
  for (const verb of ['install', 'uninstall'] as const) {
    plugin
      .command(verb)
      .description(`${verb} it in this home, saying first what will change`)
      .option('--dry-run', 'only say what would change')
      .action(immediate<{ dryRun?: boolean }>((invocation) => change(verb, invocation)));
  }
  plugin
    .command('status')
    .description('say whether it is installed, enabled, up to date and working')
    .action(
      immediate(async ({ api }) => {
        const status = await api.plugin.status();
        const health = await api.plugin.health();
        const told = health.state === 'missing' || health.state === 'outdated';
        return {
          json: { ...status, health },
          text: [statusText(status), ...(told ? [] : [health.detail])].join('\n'),
        };
      }),
    );

  program
    .command('doctor')
    .description('check the whole chain from Hermes to a live reflex, and have Hermes serve a test request')
    .action(
      indexed(async ({ api }) => {
        const json = await api.plugin.doctor();
        const text = json.findings
          .map(({ status, check, detail, hint = '' }) =>
            `${status.padEnd(8)} ${check}: ${detail} ${hint}`.trimEnd(),
          )
          .join('\n');
        const failure = json.findings.find(({ status }) => status === 'problem')?.detail;
        return { json, text, failure };
      }),
    );

  bridgeCommand(program);
  program.command('bridge-check <file>', { hidden: true }).action(playCheck);
}
