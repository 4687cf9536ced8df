type Press = Pick<KeyboardEvent, 'key' | 'code' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>;

/**
 * A key press as shortcuts are spelled: `a`, `shift+r`, `mod+k`, `?`, `escape`. It goes by the character, not
 * by the key's place, or Q would approve on a French keyboard. Null for a chord that is the system's.
 */
export function chordOf(
  { key, code, shiftKey, ctrlKey, metaKey, altKey }: Press,
  mac: boolean,
): string | null {
  const otherScript = /^(?!\p{Script=Latin})\p{L}$/u.test(key) && code.startsWith('Key');
  const name = (otherScript ? code.slice('Key'.length) : key).toLowerCase();
  // Layouts differ in which of Shift and AltGr a sign needs. Windows reports AltGr as Ctrl with Alt.
  const sign = /^\P{L}$/u.test(name);
  if ((altKey && !sign) || (mac ? ctrlKey : metaKey)) return null;
  const mod = mac ? metaKey : ctrlKey && !altKey;
  return `${mod ? 'mod+' : ''}${shiftKey && !sign ? 'shift+' : ''}${name}`;
}

/** Keys as a button or the help sheet shows them. */
export function keysLabel(keys: string, mac: boolean): string {
  const names: Record<string, string> = { mod: mac ? '⌘' : 'Ctrl', shift: '⇧', enter: '↵', escape: 'Esc' };
  const chord = (text: string): string =>
    text
      .split('+')
      .map((key) => names[key] ?? key.toUpperCase())
      .join(' ');
  return keys.split('>').map(chord).join(' then ');
}
