import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useShortcut } from './shortcuts.ts';

interface Props extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange: (text: string) => void;
}

/** A screen's one search field. `/` enters it; Enter or Escape hands the keys back to the list. */
export function SearchBox({ label, onChange, ...rest }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcut('/', label, () => input.current?.select());
  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={({ key, nativeEvent, currentTarget }) => {
        if (['Enter', 'Escape'].includes(key) && !nativeEvent.isComposing) currentTarget.blur();
      }}
      {...rest}
    />
  );
}
