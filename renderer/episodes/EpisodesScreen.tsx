import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function EpisodesScreen({ id }: { id?: string }): ReactNode {
  return <Page title="Episodes">{id}</Page>;
}
