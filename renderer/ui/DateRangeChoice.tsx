import { type ReactNode, useState } from 'react';
import { type DateRange, daysOf, datesInWords, rangeOfDays } from '../../shared/date-range.ts';
import { Field } from './controls.tsx';
import './date-range.css';
import { Dialog } from './Dialog.tsx';

interface Props {
  value: DateRange;
  /** Given the whole new range: it replaces the old one. */
  onChange: (range: DateRange) => void;
}

const RECENT: DateRange[] = [{}, { days: 1 }, { days: 7 }, { days: 30 }, { days: 90 }];
const CHOOSE = 'Choose dates…';
const LIMITS = { min: '1970-01-01', max: '2999-12-31' };

function DatesDialog({ value, onChange, onClose }: Props & { onClose: () => void }): ReactNode {
  const [days, setDays] = useState(() => daysOf(value, new Date()));
  const backwards = days.last !== '' && days.last < days.first;
  const onSubmit = (): void => {
    onChange(rangeOfDays(days));
    onClose();
  };
  return (
    <Dialog title="Choose dates" onClose={onClose} submit={{ label: 'Show', disabled: backwards, onSubmit }}>
      <div className="row">
        {(['first', 'last'] as const).map((end) => (
          <Field key={end} label={end === 'first' ? 'First day' : 'Last day'}>
            <input
              type="date"
              {...LIMITS}
              value={days[end]}
              onChange={({ target }) => setDays({ ...days, [end]: target.value })}
            />
          </Field>
        ))}
      </div>
      <p className={backwards ? 'bad' : 'muted'}>
        {backwards ? 'The last day is before the first.' : 'Leave one empty for an open end.'}
      </p>
    </Dialog>
  );
}

/** The last few days, or any dates. Keep the value in the link, and read it back with `rangeIn`. */
export function DateRangeChoice({ value, onChange }: Props): ReactNode {
  const [choosing, setChoosing] = useState(false);
  const shown = datesInWords(value);
  const choices = new Map([...RECENT, value].map((range) => [datesInWords(range), range]));
  const choose = (words: string): void => {
    const range = choices.get(words);
    if (range) onChange(range);
    else setChoosing(true);
  };
  return (
    <>
      <select
        aria-label="Time"
        className={`date-range ${shown === datesInWords({}) ? '' : 'chosen'}`}
        value={shown}
        onChange={({ target }) => choose(target.value)}
      >
        {[...choices.keys(), CHOOSE].map((words) => (
          <option key={words}>{words}</option>
        ))}
      </select>
      {choosing && <DatesDialog value={value} onChange={onChange} onClose={() => setChoosing(false)} />}
    </>
  );
}
