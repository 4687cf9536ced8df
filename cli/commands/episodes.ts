import type { Command } from 'commander';

export function episodesCommands(_program: Command): void {}
