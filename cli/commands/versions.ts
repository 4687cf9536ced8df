import type { Command } from 'commander';

export function versionsCommands(_program: Command): void {}
