import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function DecisionsScreen({ id }: { id?: string }): ReactNode {
  return <Page title="Decisions">{id}</Page>;
}
