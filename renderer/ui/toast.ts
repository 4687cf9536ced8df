import { createElement } from 'react';
import { toast as sonner } from 'sonner';
import { messageOf } from '../../shared/reason.ts';

interface Options {
  tone?: 'good' | 'bad' | 'info';
  /** Offered on the toast, and on the undo key while it shows. */
  undo?: () => unknown;
  /** A second line that leads somewhere in the app. */
  link?: { label: string; href: string };
}

const SHOW = { good: sonner.success, bad: sonner.error, info: sonner.info };

/** By toast, oldest first. */
const undos = new Map<string | number, () => unknown>();

/** Runs a toast's undo, by default the latest one's. */
export async function undoToast(id = [...undos.keys()].at(-1)): Promise<void> {
  if (id === undefined) return;
  const undo = undos.get(id);
  undos.delete(id);
  sonner.dismiss(id);
  try {
    await undo?.();
  } catch (error) {
    toast(messageOf(error), { tone: 'bad' });
  }
}

export function clearToasts(): void {
  undos.clear();
  sonner.dismiss();
}

/** Says what just happened. An error stays until it is dismissed; advice shows once however often it is given. */
export function toast(message: string, { tone = 'good', undo, link }: Options = {}): void {
  const forget = (): unknown => undos.delete(id);
  const id: string | number = SHOW[tone](message, {
    ...(tone === 'info' && { id: message }),
    ...(tone === 'bad' && { duration: Number.POSITIVE_INFINITY }),
    description: link && createElement('a', { href: `#${link.href}` }, link.label),
    action: undo && { label: 'Undo', onClick: () => void undoToast(id) },
    onDismiss: forget,
    onAutoClose: forget,
  });
  if (undo) undos.set(id, undo);
}
