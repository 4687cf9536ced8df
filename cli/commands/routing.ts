import type { Command } from 'commander';

export function routingCommands(_program: Command): void {}
