import type { Command } from 'commander';

export function pluginCommands(_program: Command): void {}
