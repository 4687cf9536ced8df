import { useEffect, useId } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { create } from 'zustand';

export interface Shortcut {
  /** As react-hotkeys-hook spells them: `a`, `shift+r`, `mod+enter`, `g>s` for a sequence, `j, down` for either. */
  keys: string;
  label: string;
  global: boolean;
}

/** The shortcuts that work right now, for the help sheet. */
export const useShortcuts = create<Record<string, Shortcut>>(() => ({}));

const IS_MAC = navigator.userAgent.includes('Mac');
const NAMES: Record<string, string> = {
  mod: IS_MAC ? '⌘' : 'Ctrl',
  alt: IS_MAC ? '⌥' : 'Alt',
  shift: '⇧',
  enter: '↵',
  escape: 'Esc',
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  slash: '/',
  space: 'Space',
  bracketleft: '[',
  bracketright: ']',
};

export function keyLabel(keys: string): string {
  if (keys === 'shift+slash') return '?';
  const [first = ''] = keys.split(',');
  const chord = (text: string): string =>
    text
      .split('+')
      .map((key) => NAMES[key] ?? key.toUpperCase())
      .join(' ');
  return first.split('>').map(chord).join(' then ');
}

// After `g`, the next key belongs to a "go to" sequence: `g` `a` must open Audit, not approve.
const SEQUENCE_MS = 1000;
const typed = { previous: '', previousAt: 0, last: '', lastAt: 0 };
window.addEventListener(
  'keydown',
  (event) => {
    const last =
      event.target instanceof Element && event.target.matches('input, textarea, select, .monaco-editor *')
        ? ''
        : event.code;
    Object.assign(typed, { previous: typed.last, previousAt: typed.lastAt, last, lastAt: event.timeStamp });
  },
  { capture: true },
);

function belongsElsewhere(event: KeyboardEvent, keys: string, whileTyping: boolean): boolean {
  if (document.querySelector('dialog[open]')) return true;
  const target = event.target instanceof Element ? event.target : document.body;
  if (
    !whileTyping &&
    target.closest('.monaco-editor, textarea, select, input:not([type=checkbox], [type=radio])')
  )
    return true;
  if (['enter', 'space'].includes(keys) && target.closest('button, a, summary, input')) return true;
  return !keys.includes('>') && typed.previous === 'KeyG' && event.timeStamp - typed.previousAt < SEQUENCE_MS;
}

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
  useHotkeys(keys, () => void run(), {
    enabled,
    preventDefault: true,
    enableOnFormTags: true,
    enableOnContentEditable: true,
    ignoreEventWhen: (event) => (event.repeat && !repeats) || belongsElsewhere(event, keys, whileTyping),
  });
  const id = useId();
  useEffect(() => {
    if (!enabled) return;
    useShortcuts.setState({ [id]: { keys, label, global } });
    return () => useShortcuts.setState(({ [id]: _gone, ...rest }) => rest, true);
  }, [id, enabled, keys, label, global]);
}
