import type { Command } from 'commander';

export function confidenceCommands(_program: Command): void {}
