import type { Command } from 'commander';

export function evaluationCommands(_program: Command): void {}
