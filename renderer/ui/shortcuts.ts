import { useEffect, useEffectEvent, useId } from 'react';
import { create } from 'zustand';
import { chordOf, labelOf } from './keys.ts';

export interface Shortcut {
  /** A chord (`a`, `shift+r`, `mod+k`, `?`), or `g>s` for a sequence. */
  keys: string;
  label: string;
  global: boolean;
}

/** The shortcuts that work right now, for the help sheet. */
export const useShortcuts = create<Record<string, Shortcut>>(() => ({}));

const IS_MAC = navigator.userAgent.includes('Mac');

export const keyLabel = (keys: string): string => labelOf(keys, IS_MAC);

const FIELDS = '.monaco-editor, textarea, select, input:not([type=checkbox], [type=radio])';
const SEQUENCE_MS = 1000;

const isIn = ({ target }: KeyboardEvent, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** The press that is being handled. After `g`, a key ends a sequence: `g` `a` must open Audit, not approve. */
let pressed: { keys: string | null; typing: boolean; at: number } = { keys: null, typing: false, at: 0 };
window.addEventListener(
  'keydown',
  (event) => {
    // A browser's autofill sends key events that have no key.
    const resting = !event.key || event.isComposing || document.querySelector('dialog[open]');
    const chord = resting ? null : chordOf(event, IS_MAC);
    const follows = pressed.keys === 'g' && !pressed.typing && event.timeStamp - pressed.at < SEQUENCE_MS;
    const keys = follows && chord && chord !== 'g' ? `g>${chord}` : chord;
    pressed = { keys, typing: isIn(event, FIELDS), at: event.timeStamp };
  },
  { capture: true },
);

interface Options {
  enabled?: boolean;
  /** Also works inside inputs and the editor: for chords such as `mod+s`. */
  whileTyping?: boolean;
  global?: boolean;
  /** False for a key that decides something: held down, it acts once. */
  repeats?: boolean;
}

/** Binds keys while the component is mounted, and lists them in the help sheet. They rest while a dialog is open. */
export function useShortcut(keys: string, label: string, run: () => unknown, options: Options = {}): void {
  const { enabled = true, whileTyping = false, global = false, repeats = true } = options;
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (pressed.keys !== keys || (pressed.typing && !whileTyping)) return;
    if (keys === 'enter' && isIn(event, 'button, a, summary, input')) return;
    event.preventDefault();
    if (repeats || !event.repeat) run();
  });
  const id = useId();
  useEffect(() => {
    if (!enabled) return;
    useShortcuts.setState({ [id]: { keys, label, global } });
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener('keydown', listener);
    return () => {
      document.removeEventListener('keydown', listener);
      useShortcuts.setState(({ [id]: _gone, ...rest }) => rest, true);
    };
  }, [id, enabled, keys, label, global]);
}
