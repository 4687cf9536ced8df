import type { ReactNode } from 'react';

interface Props {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

/** A whole number within limits. It changes on Enter or on leaving the field, never half typed. */
export function NumberInput({ label, value, min, max, onChange }: Props): ReactNode {
  return (
    <input
      key={value}
      type="number"
      required
      aria-label={label}
      defaultValue={value}
      min={min}
      max={max}
      onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
      onBlur={({ target }) =>
        target.reportValidity() && target.valueAsNumber !== value && onChange(target.valueAsNumber)
      }
    />
  );
}
