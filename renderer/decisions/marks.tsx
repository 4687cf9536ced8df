import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateCheck, Route } from '../../shared/decision.ts';
import { ROUTE_MEANINGS } from '../../shared/explanation.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import './decisions.css';

const ROUTE_TONES: Record<Route, Tone> = {
  REFLEX: 'good',
  FAST: 'accent',
  HYBRID: 'accent',
  SLOW: 'neutral',
};

export function RouteBadge({ route }: { route: Route }): ReactNode {
  return (
    <Badge tone={ROUTE_TONES[route]} title={ROUTE_MEANINGS[route]}>
      {route}
    </Badge>
  );
}

const STATE_TONES: Record<string, Tone> = {
  live: 'good',
  answered: 'good',
  handed_over: 'accent',
  agreed: 'good',
  ok: 'good',
  supervised: 'accent',
  fell_back: 'warn',
  stopped: 'warn',
  disagreed: 'warn',
  denied: 'warn',
  unknown: 'warn',
  suspended: 'bad',
  failed: 'bad',
  wrong: 'bad',
};

/** The state of a reflex, a run, a shadow run or a step. */
export function StateBadge({ state, title }: { state: string; title?: string }): ReactNode {
  return (
    <Badge tone={STATE_TONES[state]} title={title}>
      {state.replace('_', ' ')}
    </Badge>
  );
}

/** The shut ones first, since they are the answer to "why not?". */
export function GateList({ gates }: { gates: GateCheck[] }): ReactNode {
  return (
    <ul className="plain-list gates">
      {gates
        .toSorted((a, b) => Number(a.open) - Number(b.open))
        .map(({ code, open, detail }) => (
          <li key={code}>
            {open ? (
              <Check className="good" role="img" aria-label="Open" />
            ) : (
              <X className="bad" role="img" aria-label="Closed" />
            )}
            <span className={open ? 'muted' : undefined}>{detail}</span>
          </li>
        ))}
    </ul>
  );
}
