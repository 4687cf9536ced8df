import type { ReactNode } from 'react';
import { Page } from '../ui/layout.tsx';

export default function SkillsScreen(): ReactNode {
  return <Page title="Skills">{null}</Page>;
}
