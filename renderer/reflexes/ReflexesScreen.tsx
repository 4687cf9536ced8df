import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function ReflexesScreen(): ReactNode {
  return <Page title="Reflexes">{null}</Page>;
}
