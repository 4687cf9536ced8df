import type { Command } from 'commander';

export function outcomesCommands(_program: Command): void {}
