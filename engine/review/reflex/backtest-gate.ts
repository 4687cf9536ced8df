import { Refusal } from '../../../shared/reason.ts';
import { plural } from '../../../shared/words.ts';
import { differsOnlyInName } from '../../reflexes/registry/rename.ts';
import type { Desk } from '../../store/desk.ts';
import type { Item } from '../items.ts';
import { failedCandidates } from '../proposals.ts';
import { draftIn } from '../reflex-changes.ts';
import { backtestOf } from './backtest.ts';

/** Refuses a reflex whose back-test fails, unless the operator says why. Gives the waiver that the approval must record. */
export function passBacktest(desk: Desk, item: Item, waiver: string | undefined): string | null {
  const { file, renames } = draftIn(desk, item) ?? {};
  if (!file || (renames && differsOnlyInName(renames.file, file))) return null;
  // Runs that were reported as wrong are still under the old name.
  const { gate, cases } = backtestOf(desk, { ...file, name: renames?.file.name ?? file.name });
  if (gate !== 'failed' && (item.edited || failedCandidates(desk, [item.id]).length === 0)) return null;
  if (waiver) return waiver;
  const { length } = cases.filter(({ verdict }) => verdict === 'wrong');
  const wrong = length > 0 ? `: it would have got ${plural(length, 'past request')} wrong` : '';
  throw new Refusal(
    'backtest_failed',
    `${file.name} failed its back-test${wrong}. Edit it, or give a reason to approve it anyway.`,
    'Give it with --waive-backtest.',
  );
}
