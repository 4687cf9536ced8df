/** A key that decides waits this long for silence. Keys that are closer together are typing. */
export const HOLD_MS = 400;
/** J or K with this much silence on both sides is someone reading, not a letter of a word. */
const READING_MS = 700;
/** A key that has decided and comes again this soon, with nothing to act on, is a double press. */
const DOUBLE_MS = 1500;

/** What a key is bound to now. `unread` would decide something that has only just taken another's place. */
export type KeyRole = 'decides' | 'unread' | 'moves' | 'other' | 'unbound';

export interface Press {
  chord: string;
  at: number;
  /** The key is being held down. */
  repeat: boolean;
  place: 'page' | 'field' | 'dialog';
}

const isCharacter = (chord: string): boolean => /^(shift\+)?\S$/u.test(chord);

/**
 * Tells commands from typing that landed outside a field. Any shortcut acts at once, but one that decides must
 * stand alone, and does nothing from the first sign of typing until Escape, Tab, a click, or J or K by itself.
 */
export class Presses {
  typing = false;
  /** A key that decides, and the moves pressed after it, waiting for `release`. */
  held: string[] = [];
  private inSequence = false;
  private last: { keys: string; at: number; role: KeyRole; alone: boolean } | null = null;
  private readonly roleOf: (keys: string) => KeyRole;

  constructor(roleOf: (keys: string) => KeyRole) {
    this.roleOf = roleOf;
  }

  /** The keys to act on now. */
  press(press: Press): string[] {
    const { chord, repeat, place } = press;
    if (chord === 'escape') this.held = [];
    if (chord === 'escape' || chord.endsWith('tab') || (chord === 'enter' && place === 'dialog'))
      return [...this.interrupt(), chord];
    if (place !== 'page') {
      this.typing ||= isCharacter(chord);
      return [chord];
    }
    if (repeat)
      return this.held.length > 0 || ['decides', 'unread'].includes(this.roleOf(chord)) ? [] : [chord];
    if (isCharacter(chord)) return this.character(press);
    this.inSequence = false;
    this.last = chord.startsWith('mod+') ? null : this.last && { ...this.last, alone: false };
    if (this.held.length > 0 && [' ', 'enter', 'backspace'].includes(chord)) return this.stray();
    return [...this.release(), chord];
  }

  /** After `HOLD_MS` of silence: the keys that were held. */
  release(): string[] {
    return this.held.splice(0);
  }

  /** Something that no typing does, such as a click: what was held was meant, and so is the next key. */
  interrupt(): string[] {
    this.typing = this.inSequence = false;
    this.last = null;
    return this.release();
  }

  private stray(): string[] {
    this.held = [];
    this.typing = true;
    return [];
  }

  private character({ chord, at }: Press): string[] {
    const { last } = this;
    const gap = at - (last?.at ?? Number.NEGATIVE_INFINITY);
    // A sequence never times out, or the `s` of a slow `g` `s` would be a verdict.
    const keys = this.inSequence && chord !== 'g' ? `g>${chord}` : chord;
    const role = chord === 'g' ? 'other' : this.roleOf(keys);
    const again = last?.keys === keys && last.role === 'decides';
    if (again && (this.held.length > 0 || role === 'unread' || (role === 'unbound' && gap < DOUBLE_MS)))
      return [];

    if (last?.role === 'moves' && last.alone && gap >= READING_MS) this.typing = false;
    const alone = gap >= READING_MS || (!!last?.alone && (last.role === 'moves' || this.inSequence));
    const decides = role === 'decides' || role === 'unread';
    this.last = { keys, at, role: decides ? 'decides' : role, alone };
    this.inSequence = chord === 'g';

    if (this.held.length > 0 && role !== 'moves') return this.stray();
    if (role === 'unbound') return this.stray();
    if (decides && (this.typing || (gap < HOLD_MS && last?.role !== 'moves'))) return this.stray();
    if (!decides && this.held.length === 0) return [keys];
    this.held.push(keys);
    return [];
  }
}
