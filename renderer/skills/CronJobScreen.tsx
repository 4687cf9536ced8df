import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function CronJobScreen({ id }: { id: string }): ReactNode {
  return <Page title="Cron job">{id}</Page>;
}
