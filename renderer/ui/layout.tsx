import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { Button, type Tone } from './controls.tsx';
import './layout.css';
import { Prose } from './Prose.tsx';

interface PageProps {
  title: string;
  /** The list that this page is one item of. */
  parent?: { title: string; link: string };
  /** Beside the title: badges, a count. */
  detail?: ReactNode;
  actions?: ReactNode;
  /** The body fills the window with no padding and does not scroll: for a split view or a long table. */
  fill?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, detail, actions, fill, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Reflex Desk`;
  }, [title]);
  return (
    <div className="page">
      <header className="page-header">
        {parent && (
          <>
            <Link href={parent.link} className="muted">
              {parent.title}
            </Link>
            <span className="muted" aria-hidden>
              /
            </span>
          </>
        )}
        <h1 className="truncate">{title}</h1>
        {detail}
        <span className="grow" />
        {actions}
      </header>
      {fill ? (
        <div className="page-fill">{children}</div>
      ) : (
        <div className="page-scroll" tabIndex={0}>
          <div className="page-body">{children}</div>
        </div>
      )}
    </div>
  );
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps): ReactNode {
  return (
    <section className="section">
      <div className="row">
        <h2>{title}</h2>
        <span className="muted grow">{hint}</span>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A figure with its name; with `link`, it opens what is behind it. Put several in a `div.stats`. */
export function Stat({
  label,
  value,
  note,
  link,
}: {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  link?: string;
}): ReactNode {
  const content = (
    <>
      <span className="muted">{label}</span>
      <span className="stat-value number">{value}</span>
      {note && <span className="muted small">{note}</span>}
    </>
  );
  return link ? (
    <Link href={link} className="card stat">
      {content}
    </Link>
  ) : (
    <div className="card stat">{content}</div>
  );
}

const NOTICE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

export function Notice({
  tone = 'neutral',
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

/** Nothing to show: `children` says why, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      {Icon && <Icon aria-hidden />}
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="empty loading muted" role="status">
      Loading…
    </div>
  );
}

/** Shows a query's data, or its loading or error state. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <Empty
      icon={CircleAlert}
      title="This could not be shown"
      action={
        <div className="row">
          <Button onClick={() => void query.refetch()}>Try again</Button>
          <Button onClick={() => history.back()}>Go back</Button>
        </div>
      }
    >
      <Prose text={query.error.message} />
    </Empty>
  );
}
