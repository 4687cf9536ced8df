import type { AppLaunch } from '../engine/app/restore.ts';
import type { Reason } from '../shared/reason.ts';

interface Way {
  label: string;
  /** What the engine starts with next; null quits. */
  launch: AppLaunch | null;
}

const AFTERWARDS =
  'The damaged file is set aside, not deleted. Routing and every reflex may be off afterwards.';

/** What the dialog says and offers when the engine cannot open its home. The last way quits. */
export function refusalDialog({ code, detail }: Reason, launch: AppLaunch): { detail: string; ways: Way[] } {
  const { restore: _, ...plain } = launch;
  const others: Way[] = [
    { label: 'Try again', launch: plain },
    { label: 'Open the sample home', launch: { ...plain, demo: true } },
    { label: 'Quit', launch: null },
  ];
  const repairs: Record<string, Way> = {
    damaged: { label: 'Restore the latest backup', launch: { ...plain, restore: 'backup' } },
    no_backup: { label: 'Start again empty', launch: { ...plain, restore: 'fresh' } },
  };
  const repair = repairs[code];
  return repair
    ? { detail: `${detail}\n\nYou can also do that here. ${AFTERWARDS}`, ways: [repair, ...others] }
    : { detail, ways: others };
}
