import { addDays } from 'date-fns/addDays';
import { differenceInCalendarDays } from 'date-fns/differenceInCalendarDays';
import { format } from 'date-fns/format';
import { parseISO } from 'date-fns/parseISO';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { JobDetail } from '../../shared/contract/jobs.ts';
import type { JobDay } from '../../shared/job.ts';
import { plural } from '../../shared/words.ts';
import { useNow } from '../ui/clock.ts';
import { Button } from '../ui/controls.tsx';
import { shortDate } from '../ui/format.tsx';
import './jobs.css';
import { type RunsFilter, wholeDay } from './runs-link.ts';

const DAYS = { fewest: 30, most: 90 };

const PARTS = [
  { kind: 'bad', label: 'went wrong', of: (day: JobDay) => day.bad_runs },
  { kind: 'unknown', label: 'unknown', of: (day: JobDay) => day.unknown_runs },
  {
    kind: 'reported',
    label: 'reported',
    of: (day: JobDay) => day.runs - day.bad_runs - day.unknown_runs - day.silent_runs,
  },
  { kind: 'silent', label: 'nothing to say', of: (day: JobDay) => day.silent_runs },
];

const partsOf = (day: JobDay) =>
  PARTS.map((part) => ({ ...part, runs: part.of(day) })).filter(({ runs }) => runs > 0);

interface Props {
  detail: JobDetail;
  chosen?: RunsFilter;
  onDay: (day: string) => void;
}

/** A bar for each day, so that it reads the same with ten runs or ten thousand. A line beneath marks incidents. */
export function JobTimeline({ detail: { job, days, incidents }, chosen, onDay }: Props): ReactNode {
  const [first, last] = [days[0], days.at(-1)];
  // A job that has been stopped would otherwise open on empty days.
  const isStopped = job.health === 'removed' || job.health === 'paused';
  const today = useNow(() => format(new Date(), 'yyyy-MM-dd'));
  const end = parseISO(isStopped && last ? last.day : today);
  const span = first ? differenceInCalendarDays(end, parseISO(first.day)) + 1 : 0;
  const length = Math.min(DAYS.most, Math.max(DAYS.fewest, span));
  const [page, setPage] = useState(() =>
    chosen?.since ? Math.max(0, Math.floor(differenceInCalendarDays(end, chosen.since) / length)) : 0,
  );
  const byDay = new Map(days.map((day) => [day.day, day]));
  const shown = Array.from({ length }, (_, index): JobDay => {
    const day = format(addDays(end, index + 1 - (page + 1) * length), 'yyyy-MM-dd');
    return byDay.get(day) ?? { day, runs: 0, bad_runs: 0, silent_runs: 0, unknown_runs: 0, tokens: 0 };
  });
  const most = Math.max(...shown.map(({ runs }) => runs));
  const total = (of: (day: JobDay) => number): number => shown.reduce((sum, day) => sum + of(day), 0);
  const dateAt = (index: number): string => shortDate(parseISO(shown.at(index)?.day ?? '').getTime());
  const summary = `${plural(
    total((day) => day.runs),
    'run',
  )} from ${dateAt(0)} to ${dateAt(-1)}, of which ${total((day) => day.bad_runs)} went wrong`;

  return (
    <div className="job-timeline">
      {/* For the keyboard, the Runs tab has a field for the day. */}
      <div className="job-days" role="img" aria-label={summary}>
        {shown.map((day, index) => {
          const { since, until } = wholeDay(day.day);
          const inIncident = incidents.some(({ from, to }) => from < until && (to ?? until) > since);
          const isChosen = chosen?.since && chosen.since < until && (chosen.until ?? until) > since;
          const counts = partsOf(day).map(({ runs, label }) => `${runs} ${label}`);
          return (
            <div
              key={day.day}
              title={`${dateAt(index)}: ${counts.join(', ') || 'no run'}${inIncident ? '; an incident' : ''}`}
              data-incident={inIncident || undefined}
              data-chosen={isChosen || undefined}
              onClick={() => onDay(day.day)}
            >
              {partsOf(day).map(({ kind, runs }) => (
                <span key={kind} data-part={kind} style={{ height: `${(100 * runs) / most}%` }} />
              ))}
            </div>
          );
        })}
      </div>
      <div className="row small muted job-axis" aria-hidden>
        {[0, 1, 2, 3, 4].map((part) => (
          <span key={part}>{dateAt(Math.round((part * (length - 1)) / 4))}</span>
        ))}
      </div>
      <div className="row wrap small muted">
        {[...PARTS, { kind: 'incident', label: 'incident' }].map(({ kind, label }) => (
          <span key={kind} className="row run-key">
            <span className="job-swatch" data-part={kind} />
            {label}
          </span>
        ))}
        <span className="grow" />
        {most > 0 && `Up to ${plural(most, 'run')} a day`}
        {span > length && (
          <>
            <Button
              data-repeats
              icon={ChevronLeft}
              aria-label="Earlier"
              disabled={(page + 1) * length >= span}
              onClick={() => setPage(page + 1)}
            />
            <Button
              data-repeats
              icon={ChevronRight}
              aria-label="Later"
              disabled={page === 0}
              onClick={() => setPage(page - 1)}
            />
          </>
        )}
      </div>
    </div>
  );
}
