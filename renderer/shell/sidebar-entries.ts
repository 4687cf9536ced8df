import {
  BookOpen,
  ChartColumn,
  Clock,
  Gauge,
  Inbox,
  ListTree,
  type LucideIcon,
  ScrollText,
  Settings,
  Split,
  Zap,
} from 'lucide-react';
import { SCREENS } from '../../shared/links.ts';

export interface SidebarEntry {
  title: string;
  link: string;
  icon: LucideIcon;
  keys: string;
  /** The paths that belong to it. */
  paths: RegExp;
}

const DETAILS: Record<(typeof SCREENS)[number]['title'], Omit<SidebarEntry, 'title' | 'link'>> = {
  Overview: { icon: Gauge, keys: 'g>o', paths: /^\/$/ },
  Jobs: { icon: Clock, keys: 'g>j', paths: /^\/jobs/ },
  Skills: { icon: BookOpen, keys: 'g>s', paths: /^\/skills/ },
  Inbox: { icon: Inbox, keys: 'g>i', paths: /^\/inbox/ },
  Reflexes: { icon: Zap, keys: 'g>r', paths: /^\/reflexes/ },
  Decisions: { icon: Split, keys: 'g>d', paths: /^\/decisions/ },
  Episodes: { icon: ListTree, keys: 'g>e', paths: /^\/episodes/ },
  Usage: { icon: ChartColumn, keys: 'g>u', paths: /^\/usage/ },
  Audit: { icon: ScrollText, keys: 'g>a', paths: /^\/audit/ },
  Settings: { icon: Settings, keys: 'g>t', paths: /^\/settings/ },
};

export const SIDEBAR_ENTRIES: SidebarEntry[] = SCREENS.map((screen) => ({
  ...screen,
  ...DETAILS[screen.title],
}));
