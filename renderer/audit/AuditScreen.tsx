import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function AuditScreen(): ReactNode {
  return <Page title="Audit">{null}</Page>;
}
