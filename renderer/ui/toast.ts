import { create } from 'zustand';

export interface Toast {
  id: number;
  message: string;
  tone?: 'good' | 'bad' | 'info';
  /** Offered on the toast, and on the undo key while it shows. */
  undo?: () => unknown;
}

const SHOWN_MS = 8000;
const MOST = 3;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

let lastId = 0;

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

/** Says what just happened. An error stays until it is dismissed. */
export function toast(message: string, options: Pick<Toast, 'tone' | 'undo'> = {}): void {
  if (options.tone === 'info' && useToasts.getState().toasts.some((shown) => shown.message === message))
    return;
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { id, message, ...options }].slice(-MOST) }));
  if (options.tone !== 'bad') setTimeout(() => dismissToast(id), SHOWN_MS);
}
