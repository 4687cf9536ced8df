import {
  BookOpen,
  Gauge,
  Inbox,
  ListTree,
  type LucideIcon,
  ScrollText,
  Settings,
  Split,
  Zap,
} from 'lucide-react';
import { links } from '../../shared/links.ts';

export interface Place {
  title: string;
  link: string;
  icon: LucideIcon;
  keys: string;
  /** The paths that belong to it. */
  paths: RegExp;
}

/** The screens, in the sidebar's order. */
export const PLACES: Place[] = [
  { title: 'Overview', link: links.overview, icon: Gauge, keys: 'g>o', paths: /^\/$/ },
  { title: 'Skills', link: links.skills, icon: BookOpen, keys: 'g>s', paths: /^\/(skills|cron)/ },
  { title: 'Inbox', link: links.inbox, icon: Inbox, keys: 'g>i', paths: /^\/inbox/ },
  { title: 'Reflexes', link: links.reflexes, icon: Zap, keys: 'g>r', paths: /^\/reflexes/ },
  { title: 'Decisions', link: links.decisions, icon: Split, keys: 'g>d', paths: /^\/decisions/ },
  { title: 'Episodes', link: links.episodes(), icon: ListTree, keys: 'g>e', paths: /^\/episodes/ },
  { title: 'Audit', link: links.audit, icon: ScrollText, keys: 'g>a', paths: /^\/audit/ },
  { title: 'Settings', link: links.settings(), icon: Settings, keys: 'g>t', paths: /^\/settings/ },
];
