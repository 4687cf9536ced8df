import { z } from 'zod';
import type { LineAction, OverviewLine } from '../../../shared/overview.ts';

/** How bad a line is, in terms that hold no text from the home, to compare with how bad it was. */
export const Severity = z.object({
  /** Failures, or tokens. */
  size: z.number(),
  /** The ids of what it covers: jobs, failure modes, proposals. */
  parts: z.array(z.string()),
});
export type Severity = z.infer<typeof Severity>;

export interface Line extends Omit<OverviewLine, 'change' | 'snoozed_until'>, Severity {
  /** Orders the lines of one kind: runs lost, or tokens a month. */
  stake: number;
}

type Essentials = 'id' | 'kind' | 'title' | 'action';

export function line(fields: Pick<Line, Essentials> & Partial<Line>): Line {
  return {
    link: null,
    evidence: null,
    source: null,
    at: null,
    alerts: [],
    stake: 0,
    size: 0,
    parts: [],
    ...fields,
  };
}

export const open = (label: string, link: string): LineAction => ({ does: 'open', label, link });

const NAMED = 3;

/** "a, b, c and 4 more". */
export function someOf(names: string[]): string {
  const distinct = [...new Set(names)];
  const rest = distinct.length - NAMED;
  return distinct.slice(0, NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
