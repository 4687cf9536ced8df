import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function SkillScreen({ name }: { name: string }): ReactNode {
  return <Page title="Skill">{name}</Page>;
}
