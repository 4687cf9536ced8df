import { type ReactNode, useRef, useState } from 'react';
import type { ChecksAt } from '../../../shared/contract/reflexes.ts';
import { type Checks, countedShape } from '../../../shared/reflex/checks.ts';
import { linesText, plainChecks, timesText, valueText } from '../../../shared/reflex/wording.ts';
import { LinesForm, ShapeForm, ValueForm } from './CheckForms.tsx';
import { outputName, useOutlined } from './context.ts';
import { PromptLimits } from './PromptLimits.tsx';
import { TemplateText } from './TemplateText.tsx';

const SHAPES_SHOWN = 8;

/** The check that is being changed: the count of lines, a shape's count, or a value in a shape. */
interface Open {
  shape?: number;
  value?: string;
}

interface Props {
  /** How the sentence begins: "When". */
  lead: string;
  at: ChecksAt;
  checks: Checks;
}

/** One output's checks as a sentence and its lines. Each limit is a button that changes it. */
export function ChecksView({ lead, at, checks }: Props): ReactNode {
  const { outline, edit } = useOutlined();
  const [open, setOpen] = useState<Open | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const opener = useRef<HTMLElement>(null);
  const close = (): void => {
    setOpen(null);
    opener.current?.focus();
  };
  const limit = (text: string, title: string, opens: Open, look = 'outline-value'): ReactNode => {
    if (!edit)
      return (
        <span className={look} title={title}>
          {text}
        </span>
      );
    const isOpen = open !== null && open.shape === opens.shape && open.value === opens.value;
    return (
      <button
        type="button"
        className={look}
        title={`Change ${title}`}
        aria-expanded={isOpen}
        onClick={({ currentTarget }) => {
          opener.current = currentTarget;
          setOpen(isOpen ? null : opens);
        }}
      >
        {text}
      </button>
    );
  };
  const { lines, values = {} } = checks;
  const shapes = checks.shapes?.map(countedShape) ?? [];
  const order = checks.ordered ? 'in this order' : 'in any order';
  const shown = showsAll || shapes.length <= SHAPES_SHOWN + 2 ? shapes : shapes.slice(0, SHAPES_SHOWN);
  const phrases: ReactNode[] = plainChecks(checks);
  if (lines !== undefined) {
    phrases.push(
      <>
        has {limit(linesText(lines), 'the number of lines', {})}
        {shapes.length > 0 && (shapes.length === 1 ? ' like this' : ` like these, ${order}`)}
      </>,
    );
  } else if (shapes.length > 0) phrases.push(`looks like this${shapes.length > 1 ? `, ${order}` : ''}`);
  const openCheck = open?.value === undefined ? undefined : values[open.value];
  return (
    <div className="outline-checks">
      <p>
        {lead} {at.branch === null ? 'the output' : outputName(outline, at.of)}{' '}
        {phrases.length === 0 && 'comes with no error'}
        {phrases.map((phrase, index) => (
          <span key={index}>
            {index > 0 && (index === phrases.length - 1 ? ' and ' : ', ')}
            {phrase}
          </span>
        ))}
        {shapes.length > 0 ? ':' : '.'}
      </p>
      {open && open.shape === undefined && lines !== undefined && (
        <LinesForm at={at} lines={lines} onClose={close} />
      )}
      {shapes.length > 0 && (
        <ul className="plain-list outline-shapes">
          {shown.map((shape, index) => (
            <li key={index}>
              <div className="outline-shape">
                <code className="grow">
                  <TemplateText
                    text={shape.line}
                    value={(name) =>
                      Object.hasOwn(values, name) && values[name]
                        ? limit(valueText(values[name]), name, { shape: index, value: name })
                        : undefined
                    }
                  />
                </code>
                {limit(timesText(shape), 'how often this line may come', { shape: index }, 'outline-times')}
              </div>
              {open?.shape === index && open.value === undefined && (
                <ShapeForm at={at} index={index} shape={shape} onClose={close} />
              )}
              {open?.shape === index && open.value !== undefined && openCheck && (
                <ValueForm key={open.value} at={at} name={open.value} check={openCheck} onClose={close} />
              )}
            </li>
          ))}
          {shown.length < shapes.length && (
            <li>
              <button type="button" className="link-button" onClick={() => setShowsAll(true)}>
                Show {shapes.length - shown.length} more
              </button>
            </li>
          )}
        </ul>
      )}
      <PromptLimits at={at} checks={checks} />
    </div>
  );
}
