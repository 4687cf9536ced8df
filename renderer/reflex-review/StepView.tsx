import type { ReactNode } from 'react';
import { isShellCall } from '../../shared/hermes/tools.ts';
import type { Effect, ToolCall } from '../../shared/reflex/steps.ts';
import { callText, EFFECT_LABELS, effectKinds } from '../../shared/reflex/wording.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import './reflex-review.css';

const TONES: Record<Effect['kind'], Tone> = {
  destroys: 'bad',
  sends: 'warn',
  writes: 'warn',
  network: 'accent',
  unknown: 'neutral',
  reads: 'neutral',
};

interface Props {
  step: ToolCall & { id: string; effects: Effect[] };
  index: number;
  badge?: ReactNode;
  children?: ReactNode;
}

/** One step, with what it does to the world. Put several in an `ol.reflex-steps`. */
export function StepView({ step, index, badge, children }: Props): ReactNode {
  const details = (kind: Effect['kind']): string =>
    (kind === 'unknown' ? 'The desk cannot see into: ' : '') +
    step.effects.flatMap((each) => (each.kind === kind ? each.detail : [])).join('; ');
  const { timeout, ...args } = step.args;
  const isTimed = isShellCall(step) && typeof timeout === 'number';
  return (
    <li className="reflex-step">
      <div className="row wrap">
        <span className="muted grow">
          {index + 1}. {step.id}
          {isTimed && `, for up to ${timeout} s`}
        </span>
        {effectKinds(step.effects).map((kind) => (
          <Badge key={kind} tone={TONES[kind]} title={details(kind)}>
            {EFFECT_LABELS[kind]}
          </Badge>
        ))}
        {badge}
      </div>
      <pre>{callText(isTimed ? { ...step, args } : step)}</pre>
      {children}
    </li>
  );
}
