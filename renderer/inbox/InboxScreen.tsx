import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function InboxScreen({ id }: { id?: string }): ReactNode {
  return <Page title="Inbox">{id}</Page>;
}
