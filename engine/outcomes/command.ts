import type { Step } from '../../shared/episode.ts';
import { isShellCall } from '../../shared/hermes/tools.ts';

/** The step as a person would name it: its command, or its tool and main argument. */
export function stepLabel({ tool, args }: Step): string {
  const main = [args.command, args.path, args.url, args.query, args.name].find((v) => typeof v === 'string');
  return `\`${excerpt(isShellCall({ tool }) && main ? main : `${tool} ${main ?? ''}`, 80)}\``;
}

export function excerpt(text: string, length = 160): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
