import type { Command } from 'commander';

export function candidatesCommands(_program: Command): void {}
