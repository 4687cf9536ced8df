import { type ReactNode, useMemo, useState } from 'react';
import type { Timeline } from '../../shared/contract/outcomes.ts';
import { commandOf, isKind } from '../../shared/hermes/tools.ts';
import { matchesIn } from '../../shared/search.ts';
import { Badge, Button, type Tone } from '../ui/controls.tsx';
import { duration } from '../ui/format.tsx';
import { Marked, useSearchPattern } from './Marked.tsx';

type Step = Timeline['steps'][number];

const SHOWN = { lines: 8, characters: 700 };

/** Long text starts folded, unless that would hide a match of the search. */
export function Folded({
  text,
  className,
  fromEnd,
}: {
  text: string;
  className?: string;
  fromEnd?: boolean;
}): ReactNode {
  const [chosen, setOpen] = useState<boolean>();
  const pattern = useSearchPattern();
  const lines = text.split('\n');
  const short = fromEnd
    ? lines.slice(-SHOWN.lines).join('\n').slice(-SHOWN.characters)
    : lines.slice(0, SHOWN.lines).join('\n').slice(0, SHOWN.characters);
  const folds = short !== text;
  const hidesMatch = useMemo(
    () => pattern !== null && matchesIn(text, pattern).length > matchesIn(short, pattern).length,
    [pattern, text, short],
  );
  const open = chosen ?? hidesMatch;
  return (
    <>
      <pre className={className}>
        <Marked text={open || !folds ? text : fromEnd ? `…${short}` : `${short}…`} />
      </pre>
      {folds && (
        <Button variant="quiet" className="unfold" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </Button>
      )}
    </>
  );
}

function badgeOf({ state, exit_code }: Step): [Tone, string] | null {
  if (state === 'failed')
    return [
      'bad',
      exit_code === null ? 'error' : exit_code === 0 ? 'error behind exit 0' : `exit ${exit_code}`,
    ];
  if (state === 'ok') return exit_code ? ['neutral', `exit ${exit_code}`] : null;
  return ['warn', state.replace('_', ' ')];
}

function argumentsText(step: Step): string {
  const command = commandOf(step);
  if (command !== null) return `$ ${command}`;
  return Object.entries(step.args)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

export function StepEntry({ step }: { step: Step }): ReactNode {
  const badge = badgeOf(step);
  const loadedSkill = isKind(step, 'view_skill') && step.state === 'ok';
  return (
    <>
      {step.said && <Folded className="words muted" text={step.said} />}
      <div className="row">
        <strong>
          <Marked text={step.tool} />
        </strong>
        {loadedSkill && <code className="truncate">{Object.values(step.args).map(String).join(' ')}</code>}
        {badge && <Badge tone={badge[0]}>{badge[1]}</Badge>}
        <span className="grow" />
        {step.duration_ms !== null && (
          <span className="muted small number">{duration(step.duration_ms)}</span>
        )}
      </div>
      {!loadedSkill && (
        <div className="step-io">
          <Folded text={argumentsText(step)} />
          {step.output && <Folded className="muted" text={step.output} fromEnd={step.state === 'failed'} />}
        </div>
      )}
    </>
  );
}
