import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ChecksAt, FileEdit } from '../../../shared/contract/reflexes.ts';
import type { CountedShape, Range, ValueCheck } from '../../../shared/reflex/checks.ts';
import { TIME_UNITS } from '../../../shared/reflex/wording.ts';
import { Button } from '../../ui/controls.tsx';
import { useOutlined } from './context.ts';

interface Placed {
  at: ChecksAt;
  onClose: () => void;
}

interface FormProps {
  label: string;
  edit: FileEdit | null;
  /** A second thing that can be done here. */
  other?: { label: string; edit: FileEdit };
  onClose: () => void;
  children: ReactNode;
}

function CheckForm({ label, edit, other, onClose, children }: FormProps): ReactNode {
  const outlined = useOutlined();
  const applied = useMutation({
    mutationFn: async (chosen: FileEdit) => outlined.edit?.(chosen),
    onSuccess: onClose,
    onError: () => {},
  });
  return (
    <div role="presentation" onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <form
        className="outline-form"
        aria-label={label}
        onSubmit={(event) => {
          event.preventDefault();
          if (edit) applied.mutate(edit);
        }}
      >
        {children}
        {applied.error && (
          <p className="bad" role="alert">
            {applied.error.message}
          </p>
        )}
        <div className="row">
          <Button type="submit" variant="primary" disabled={!edit}>
            Apply
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <span className="grow" />
          {other && (
            <Button variant="danger" onClick={() => applied.mutate(other.edit)}>
              {other.label}
            </Button>
          )}
        </div>
      </form>
    </div>
  );
}

const focused = (input: HTMLInputElement | null): void => input?.select();

interface RangeProps {
  label: string;
  range: Range | undefined;
  /** For counts, which are whole and not below 0. */
  counts?: boolean;
  /** How many of the range's units one typed unit is. */
  scale?: number;
  first?: boolean;
  onChange: (range: Range) => void;
  children?: ReactNode;
}

/** An end that is left empty is open. */
function RangeFields({ label, range, counts, scale = 1, first, onChange, children }: RangeProps): ReactNode {
  const field = (end: 'min' | 'max'): ReactNode => {
    const value = range?.[end];
    return (
      <input
        key={`${end} ${scale}`}
        ref={first && end === 'max' ? focused : undefined}
        type="number"
        aria-label={`${label}, ${end === 'min' ? 'from' : 'to'}`}
        placeholder="no limit"
        step={counts ? 1 : 'any'}
        min={counts ? 0 : undefined}
        defaultValue={value === undefined || scale === 1 ? value : Number((value / scale).toFixed(2))}
        onChange={({ target: { value: text } }) => {
          const typed = scale === 1 ? Number(text) : Math.round(Number(text) * scale);
          onChange({ min: range?.min, max: range?.max, [end]: text === '' ? undefined : typed });
        }}
      />
    );
  };
  return (
    <div className="row">
      <span className="outline-label">{label}</span>
      {field('min')} to {field('max')}
      {children}
    </div>
  );
}

const unlessOpen = (range: Range): Range | undefined =>
  (range.min ?? range.max) === undefined ? undefined : range;

function AgeFields({ age, onChange }: { age?: Range; onChange: (age: Range) => void }): ReactNode {
  const units = Object.entries(TIME_UNITS);
  const longest = Math.max(Math.abs(age?.min ?? 0), Math.abs(age?.max ?? 0)) || Infinity;
  const [scale, setScale] = useState(units.find(([, size]) => longest >= 2 * size)?.[1] ?? 1);
  return (
    <RangeFields label="Age" range={age} scale={scale} first onChange={onChange}>
      <select aria-label="Unit" value={scale} onChange={({ target }) => setScale(Number(target.value))}>
        {units.map(([unit, size]) => (
          <option key={unit} value={size}>
            {unit}
          </option>
        ))}
      </select>
    </RangeFields>
  );
}

interface ListProps {
  label: string;
  known: string[];
  onChange: (chosen: string[]) => void;
}

function ListFields({ label, known, onChange }: ListProps): ReactNode {
  const [state, setState] = useState({ kept: known, added: '' });
  const change = (part: Partial<typeof state>): void => {
    const next = { ...state, ...part };
    setState(next);
    onChange(
      [...new Set([...known.filter((each) => next.kept.includes(each)), next.added.trim()])].filter(Boolean),
    );
  };
  return (
    <>
      <div className="row wrap">
        {known.map((word) => (
          <label key={word} className="row mono outline-word">
            <input
              type="checkbox"
              checked={state.kept.includes(word)}
              onChange={({ target }) =>
                change({
                  kept: target.checked ? [...state.kept, word] : state.kept.filter((each) => each !== word),
                })
              }
            />
            {word}
          </label>
        ))}
      </div>
      <label className="row">
        <span className="outline-label">{label}</span>
        <input
          ref={focused}
          className="mono grow"
          value={state.added}
          onChange={({ target }) => change({ added: target.value })}
        />
      </label>
    </>
  );
}

export function ValueForm({
  at,
  name,
  check: given,
  onClose,
}: Placed & { name: string; check: ValueCheck }): ReactNode {
  const [check, setCheck] = useState(given);
  const hasLastRun = useOutlined().outline.cron_job !== null;
  const isEmpty =
    (check.type === 'word' && check.of.length === 0) || (check.type === 'id' && check.like.length === 0);
  return (
    <CheckForm
      label={`What ${name} may be`}
      edit={isEmpty ? null : { at, value: name, check }}
      onClose={onClose}
    >
      {check.type === 'number' && (
        <>
          <RangeFields
            label="Value"
            range={check}
            first
            onChange={(range) => setCheck({ ...check, ...range })}
          />
          {hasLastRun && (
            <RangeFields
              label="Change per run"
              range={check.step}
              onChange={(step) => setCheck({ ...check, step: unlessOpen(step) })}
            />
          )}
        </>
      )}
      {check.type === 'time' && (
        <AgeFields age={check.age} onChange={(age) => setCheck({ ...check, age: unlessOpen(age) })} />
      )}
      {given.type === 'word' && (
        <ListFields label="Add a word" known={given.of} onChange={(of) => setCheck({ ...given, of })} />
      )}
      {given.type === 'id' && check.type === 'id' && (
        <>
          <ListFields
            label="Add a form"
            known={given.like}
            onChange={(like) => setCheck({ ...check, like })}
          />
          <p className="muted small">
            # stands for digits, * for letters and digits, ** for anything but a space.
          </p>
        </>
      )}
      {hasLastRun && (check.type === 'id' || check.type === 'time') && (
        <label className="row">
          <input
            type="checkbox"
            checked={check.changes ?? false}
            onChange={({ target }) =>
              setCheck({ ...check, changes: target.checked || undefined, stays: undefined })
            }
          />
          It must differ from the last run's
        </label>
      )}
      {hasLastRun && (check.type === 'id' || check.type === 'time') && (
        <label className="row">
          <input
            type="checkbox"
            checked={check.stays ?? false}
            onChange={({ target }) =>
              setCheck({ ...check, stays: target.checked || undefined, changes: undefined })
            }
          />
          It must be the same as the last run's
        </label>
      )}
    </CheckForm>
  );
}

export function LinesForm({ at, lines: given, onClose }: Placed & { lines: number | Range }): ReactNode {
  const [lines, setLines] = useState(typeof given === 'number' ? { min: given, max: given } : given);
  return (
    <CheckForm label="How many lines" edit={{ at, lines }} onClose={onClose}>
      <RangeFields label="Lines" range={lines} counts first onChange={setLines} />
    </CheckForm>
  );
}

export function ShapeForm({
  at,
  index,
  shape,
  onClose,
}: Placed & { index: number; shape: CountedShape }): ReactNode {
  const [times, setTimes] = useState<Range>({
    min: shape.min,
    max: shape.max === Infinity ? undefined : shape.max,
  });
  return (
    <CheckForm
      label="How often this line may come"
      edit={{ at, shape: index, times }}
      other={{ label: 'Remove this line', edit: { at, remove_shape: index } }}
      onClose={onClose}
    >
      <RangeFields label="Times" range={times} counts first onChange={setTimes} />
    </CheckForm>
  );
}
