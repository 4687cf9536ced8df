import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function OverviewScreen(): ReactNode {
  return <Page title="Overview">{null}</Page>;
}
