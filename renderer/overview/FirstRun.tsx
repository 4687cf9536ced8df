import { useMutation } from '@tanstack/react-query';
import { House, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Home } from '../../shared/home.ts';
import { openOverlay } from '../shell/overlays.ts';
import { switchToSample } from '../shell/switch-home.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/layout.tsx';

export function ReadingHome({ home }: { home: Home }): ReactNode {
  return (
    <Empty icon={ScanSearch} title="Reading your Hermes home">
      The desk is reading the history, skills, cron jobs and staged writes in <code>{home.path}</code>, newest
      first. It changes nothing there. The first findings will show here.
    </Empty>
  );
}

export function EmptyHome({ home }: { home: Home }): ReactNode {
  const sample = useMutation({ mutationFn: switchToSample });
  const ways = (
    <div className="row">
      <Button variant="primary" disabled={sample.isPending} onClick={() => sample.mutate()}>
        Try the sample home
      </Button>
      <Button onClick={() => openOverlay('choose-home')}>Open another folder…</Button>
    </div>
  );
  return (
    <Empty icon={House} title="This home has no skills or history yet" action={ways}>
      The desk is watching <code>{home.path}</code>, and has changed nothing there. Use Hermes as usual: each
      turn shows here as it finishes.
    </Empty>
  );
}
