import { messageOf } from '../../shared/reason.ts';
import { toast } from './toast.ts';

const KEEP_AFTER_MS = 400;

const timers = new Map<string, ReturnType<typeof setTimeout>>();

export function cancelKeeping(key: string): void {
  clearTimeout(timers.get(key));
}

/** Hands an unsaved edit to the engine once typing pauses, even if its screen has been left by then. */
export function keepSoon(key: string, keep: () => Promise<unknown>, afterMs = KEEP_AFTER_MS): void {
  cancelKeeping(key);
  const warn = (error: unknown): void =>
    toast(`Your edit is not kept yet: ${messageOf(error)}`, { tone: 'bad' });
  timers.set(
    key,
    setTimeout(() => void keep().catch(warn), afterMs),
  );
}
