import {
  CircleAlert,
  CircleX,
  FileWarning,
  Inbox,
  Info,
  type LucideIcon,
  TriangleAlert,
  Wrench,
  Zap,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LineKind, OverviewLine } from '../../shared/overview.ts';
import { openOverlay } from '../shell/overlays.ts';
import { SuggestionButton } from '../skills/Suggestions.tsx';
import { Badge, Button } from '../ui/controls.tsx';
import { dateTime, When } from '../ui/format.tsx';
import { Prose } from '../ui/Prose.tsx';
import { Rows } from '../ui/Rows.tsx';
import { WasteRemedy } from '../usage/WasteList.tsx';
import { DismissButton, Snooze, Unsnooze } from './Snooze.tsx';

const KINDS: Record<LineKind, { name: string; icon: LucideIcon; tone: string; when?: string }> = {
  unreadable: { name: 'Not read', icon: FileWarning, tone: 'bad' },
  incident: { name: 'Incident', icon: CircleX, tone: 'bad', when: 'began' },
  failing: { name: 'Failing skill', icon: CircleAlert, tone: 'bad', when: 'last failed' },
  alert: { name: 'Alert', icon: TriangleAlert, tone: 'warn' },
  review: { name: 'Review', icon: Inbox, tone: 'muted', when: 'latest' },
  saving: { name: 'Saving', icon: Zap, tone: 'muted' },
  upkeep: { name: 'Upkeep', icon: Wrench, tone: 'muted' },
  notice: { name: 'Notice', icon: Info, tone: 'muted' },
};

/** Only notices, which rank last, wait behind "Show more". */
const NOTICES_SHOWN = 3;

function Action({ action, alerts }: OverviewLine): ReactNode {
  switch (action.does) {
    case 'open':
      return (
        <Link className="button" href={action.link}>
          {action.label}
        </Link>
      );
    case 'suggestion':
      return <SuggestionButton suggestion={action.suggestion} />;
    case 'remedy':
      return <WasteRemedy waste={action.waste} />;
    case 'show_problems':
      return <Button onClick={() => openOverlay('problems')}>Details</Button>;
    case 'dismiss':
      return <DismissButton alerts={alerts} />;
  }
}

function Line({ line }: { line: OverviewLine }): ReactNode {
  const { id, kind, title, link, evidence, source, at, change, snoozed_until } = line;
  const { name, icon: Icon, tone, when } = KINDS[kind];
  return (
    <>
      <Icon aria-hidden className={`line-icon ${tone}`} />
      <div className="stack grow line-text">
        <div>
          {link ? (
            <Link href={link} className="line-title">
              <Prose text={title} />
            </Link>
          ) : (
            <Prose text={title} className="line-title" />
          )}{' '}
          {change === 'worse' && <Badge tone="bad">worse</Badge>}
        </div>
        {evidence && (
          <div className="muted line-evidence" title={evidence}>
            <Prose text={evidence} />
          </div>
        )}
        <div className="small muted">
          {name}
          {at && (
            <>
              {' · '}
              {when} <When at={at} />
            </>
          )}
          {source && (
            <>
              {' · '}
              <Link href={source.link} className="evidence-link">
                {source.label}
              </Link>
            </>
          )}
          {snoozed_until && ` · snoozed until ${dateTime(snoozed_until)}`}
        </div>
      </div>
      <div className="row line-actions">
        {snoozed_until ? (
          <Unsnooze id={id} />
        ) : (
          <>
            <Action {...line} />
            <Snooze line={line} />
          </>
        )}
      </div>
    </>
  );
}

export function Lines({ lines }: { lines: OverviewLine[] }): ReactNode {
  if (lines.length === 0) return null;
  const most = lines.filter(({ kind }) => kind !== 'notice').length + NOTICES_SHOWN;
  return (
    <Rows items={lines} itemKey={({ id }) => id} most={most}>
      {(line) => <Line line={line} />}
    </Rows>
  );
}
