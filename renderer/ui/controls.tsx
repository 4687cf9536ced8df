import * as ToggleGroup from '@radix-ui/react-toggle-group';
import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import './controls.css';
import { keyLabel } from './shortcuts.ts';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** The key that does the same, shown on the button. Bind it with `useShortcut`. */
  shortcut?: string;
}

/** With an icon and no text, give it an `aria-label`. */
export function Button({
  variant = 'default',
  icon: Icon,
  shortcut,
  children,
  className = '',
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      title={rest['aria-label']}
      className={`button button-${variant} ${className}`}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
      {shortcut && <kbd aria-hidden>{keyLabel(shortcut)}</kbd>}
    </button>
  );
}

export function Badge({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, disabled, onChange }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  );
}

interface ChoiceProps<Id extends string> {
  label: string;
  value: Id;
  options: { id: Id; label: string; count?: number }[];
  onChange: (id: Id) => void;
}

/** Chooses one of a few values, such as a time window. Arrow keys only move, since a choice may take a reflex live. */
export function Segmented<Id extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Id>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      role="radiogroup"
      orientation="horizontal"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(id) => onChange((id || value) as Id)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.id} value={option.id}>
          {option.label}
          {option.count !== undefined && <span className="muted number"> {option.count}</span>}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

/** A label above its input. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <span className="muted small">{hint}</span>}
    </label>
  );
}

/** One line of Settings: what it is and does on the left, its control on the right. */
export function SettingRow({
  title,
  help,
  children,
}: {
  title: string;
  help?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <div className="setting-row" role="group" aria-labelledby={id}>
      <div className="grow">
        <strong id={id}>{title}</strong>
        {help && <div className="muted">{help}</div>}
      </div>
      {children}
    </div>
  );
}
