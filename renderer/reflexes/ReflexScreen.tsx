import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function ReflexScreen({ name }: { name: string }): ReactNode {
  return <Page title="Reflex">{name}</Page>;
}
