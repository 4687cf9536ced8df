import { useEffect, useEffectEvent, useId } from 'react';
import { create } from 'zustand';
import { chordOf, keysLabel } from './keys.ts';
import { HOLD_MS, Presses, type KeyRole } from './presses.ts';
import { toast } from './toast.ts';

export interface Shortcut {
  /** A chord (`a`, `shift+r`, `mod+k`, `?`), or `g>s` for a sequence. */
  keys: string;
  label: string;
  global: boolean;
  whileTyping: boolean;
  repeats: boolean;
  role: () => KeyRole;
  run: () => unknown;
}

/** The shortcuts that work right now. */
export const useShortcuts = create<Record<string, Shortcut>>(() => ({}));

const IS_MAC = navigator.userAgent.includes('Mac');

export const keyLabel = (keys: string): string => keysLabel(keys, IS_MAC);

const FIELDS = '.monaco-editor, textarea, select, input:not([type=checkbox], [type=radio])';
const MODIFIERS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock'];

const isIn = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

const boundTo = (keys: string | undefined): Shortcut | undefined =>
  Object.values(useShortcuts.getState()).findLast((shortcut) => shortcut.keys === keys);

/** The key that is about to decide, for its button to show. */
export const useHeldKey = create<string | undefined>(() => undefined);

const presses = new Presses((keys) => boundTo(keys)?.role() ?? 'unbound');
let hold: { shortcut: Shortcut | undefined; timer: ReturnType<typeof setTimeout> } | undefined;
/** What the press that is being handled does, once its target has had its turn. */
let due: Shortcut | undefined;

/** Letters are about to be typed, and must not decide anything if their field is late. */
export function expectTyping(): void {
  presses.typing = true;
}

/** A held key decides only what was on screen when it was pressed. */
function endHold(released: string[]): void {
  const meant = hold?.shortcut;
  clearTimeout(hold?.timer);
  hold = undefined;
  useHeldKey.setState(undefined, true);
  if (boundTo(released[0]) === meant) for (const keys of released) boundTo(keys)?.run();
}

function keepHolding(): void {
  const [keys] = presses.held;
  clearTimeout(hold?.timer);
  hold = {
    shortcut: hold?.shortcut ?? boundTo(keys),
    timer: setTimeout(() => endHold(presses.release()), HOLD_MS),
  };
  useHeldKey.setState(keys, true);
}

function sayIgnored(): void {
  toast('That looked like typing, so nothing was decided. Press Esc, then the key by itself.', {
    tone: 'info',
  });
}

function onKey(event: KeyboardEvent): void {
  due = undefined;
  // A browser's autofill sends key events that have no key.
  if (!event.key || MODIFIERS.includes(event.key)) return;
  if (event.isComposing) return expectTyping();
  const chord = chordOf(event, IS_MAC);
  if (!chord) return;
  const { repeat, timeStamp: at } = event;
  const place = document.querySelector('dialog[open]') ? 'dialog' : isIn(event, FIELDS) ? 'field' : 'page';
  // Held down, Enter would press a button, then the one that takes its place.
  if (repeat && chord === 'enter' && !isIn(event, '.monaco-editor, textarea')) return event.preventDefault();
  if (repeat && hold) return;

  const decides = place === 'page' && !repeat && ['decides', 'unread'].includes(boundTo(chord)?.role() ?? '');
  const keys = presses.press({ chord, at, repeat, place });
  const shortcut = boundTo(keys.pop());
  if (presses.typing && !shortcut && (decides || hold)) sayIgnored();
  if (presses.held.length > 0) keepHolding();
  else if (hold) endHold(keys);

  if (place === 'dialog' || (place === 'field' && !shortcut?.whileTyping)) return;
  if (chord === 'enter' && isIn(event, 'button, a, summary, input')) return;
  if (!repeat || shortcut?.repeats) due = shortcut;
}

function onClick(event: MouseEvent): void {
  // The second click of two lands on whatever the first one brought up. `detail` is 0 for Space and Enter.
  const stray =
    event.detail > 1
      ? isIn(event, 'button:not([data-repeats]), input[type=checkbox]')
      : event.detail === 0 && presses.typing && isIn(event, 'button[type=button]:not(dialog *)');
  if (!stray) return void (presses.typing = false);
  if (event.detail === 0) sayIgnored();
  event.preventDefault();
  event.stopPropagation();
}

window.addEventListener('keydown', onKey, { capture: true });
window.addEventListener('pointerdown', () => endHold(presses.interrupt()), { capture: true });
window.addEventListener('click', onClick, { capture: true });
document.addEventListener('keydown', (event) => {
  if (!due) return;
  event.preventDefault();
  due.run();
});

interface Options {
  enabled?: boolean;
  /** Also works inside inputs and the editor: for chords such as `mod+s`. */
  whileTyping?: boolean;
  global?: boolean;
  /** False for a chord that must act once when it is held down. */
  repeats?: boolean;
  /** `moves` goes to something or selects it. A key that decides belongs to a `DecisionButton`. */
  role?: Exclude<KeyRole, 'unbound'>;
}

/** Binds keys while the component is mounted, and lists them in the help sheet. They rest while a dialog is open. */
export function useShortcut(keys: string, label: string, action: () => unknown, options: Options = {}): void {
  const { enabled = true, whileTyping = false, global = false, repeats = true } = options;
  const latest = useEffectEvent(() => ({ action, role: options.role ?? 'other' }));
  const id = useId();
  useEffect(() => {
    if (!enabled) return;
    const role = (): KeyRole => latest().role;
    useShortcuts.setState({
      [id]: { keys, label, global, whileTyping, repeats, role, run: () => latest().action() },
    });
    return () => useShortcuts.setState(({ [id]: _gone, ...rest }) => rest, true);
  }, [id, enabled, keys, label, global, whileTyping, repeats]);
}
