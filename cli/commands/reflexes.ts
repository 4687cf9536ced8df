import type { Command } from 'commander';

export function reflexesCommands(_program: Command): void {}
