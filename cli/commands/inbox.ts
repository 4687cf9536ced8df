import type { Command } from 'commander';

export function inboxCommands(_program: Command): void {}
