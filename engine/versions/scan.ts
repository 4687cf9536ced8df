import type { Problem } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { recordChanges } from './changes.ts';
import { withWriteLock } from './intent.ts';

/** Undoes an interrupted write, then gives every change on disk a version. Returns what could not be read. */
export function scanHome(desk: Desk): Problem[] {
  return withWriteLock(desk, () => recordChanges(desk));
}
