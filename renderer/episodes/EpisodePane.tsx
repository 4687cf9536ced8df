import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import type { Timeline as Story } from '../../shared/contract/outcomes.ts';
import { links } from '../../shared/links.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { MakeReflex } from '../candidates/MakeReflex.tsx';
import { AddAsTest } from '../evaluation/AddAsTest.tsx';
import { StartButton } from '../evaluation/StartButton.tsx';
import { ForgetDialog } from '../settings/ForgetDialog.tsx';
import { useQueryString } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { count, dateTime, duration } from '../ui/format.tsx';
import { Loaded, Notice } from '../ui/layout.tsx';
import { conversationLink, filterIn } from './filter-link.ts';
import { useJobName } from './job-name.ts';
import { useSearchPattern } from './Marked.tsx';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import { EvidenceList, TimelineView } from './TimelineView.tsx';
import { VerdictControl } from './VerdictControl.tsx';

interface Props {
  id: string;
  /** Why a verdict on it is worth giving. */
  why?: string;
  linkTo: (id: string) => string;
  onVerdict?: () => void;
  onGone: () => void;
}

function Facts({
  story: { episode, previous, next },
  linkTo,
}: {
  story: Story;
  linkTo: Props['linkTo'];
}): ReactNode {
  const { at, platform, model, api_calls, tokens, cost_usd, usage_exact, duration_ms, cron_job } = episode;
  const filter = filterIn(useQueryString());
  const job = useJobName(cron_job);
  const about = usage_exact ? '' : 'about ';
  const facts = [
    dateTime(at),
    platform,
    model,
    plural(api_calls, 'model call'),
    tokens !== null && `${about}${count(tokens)} tokens`,
    cost_usd !== null && `${about}${dollars(cost_usd)}`,
    duration_ms !== null && duration(duration_ms),
  ];
  return (
    <div className="row wrap small episode-facts">
      <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
      {episode.skills.map(({ name, via }) => (
        <Link key={name} href={links.skill(name)}>
          {via === 'carried' ? `${name} (loaded earlier)` : name}
        </Link>
      ))}
      {cron_job && <Link href={links.cronJob(cron_job)}>{job ? `Job: ${job}` : 'Its job'}</Link>}
      {previous && <Link href={linkTo(previous.id)}>Previous turn</Link>}
      {(previous || next || episode.position > 0) && (
        <Link href={conversationLink(episode.id, filter)}>Whole conversation</Link>
      )}
      {episode.by_reflex && <Link href={links.decision(episode.id)}>Run by a reflex</Link>}
    </div>
  );
}

function Judgement({ story: { episode, steps, outcome, signals_say } }: { story: Story }): ReactNode {
  const bySignals = outcome.judged_by === 'signals';
  const excused = ['denied', 'interrupted', 'provider_error', 'running'].includes(
    outcome.evidence[0]?.code ?? '',
  );
  return (
    <section className="card stack" aria-label="Outcome">
      <div className="row">
        <OutcomeBadge outcome={outcome} />
        <span className="muted grow">
          {!bySignals && `The signals say ${signals_say}`}
          {bySignals &&
            (excused
              ? 'It counts neither way'
              : `${percent(Math.min(0.99, Math.max(0.01, outcome.probability)))} likely a success`)}
        </span>
        {outcome.outcome !== 'failure' && steps.length > 0 && episode.kind !== 'subagent' && (
          <MakeReflex episodeId={episode.id} />
        )}
      </div>
      <EvidenceList evidence={outcome.evidence} />
      <div className="row wrap">
        <AddAsTest episode={episode} />
        {bySignals && outcome.outcome !== 'failure' && !outcome.confirmed && episode.ending === 'replied' && (
          <StartButton task={{ kind: 'opinion', ids: [episode.id] }} />
        )}
      </div>
    </section>
  );
}

function isGone(error: Error | null): boolean {
  return (error as { data?: { code?: string } } | null)?.data?.code === 'no_such_episode';
}

export function EpisodePane({ id, why, linkTo, onVerdict, onGone }: Props): ReactNode {
  const query = useQuery(api.outcomes.timeline.queryOptions({ input: { id } }));
  const [forgetting, setForgetting] = useState(false);
  // It was shown and now cannot be read: it has been forgotten.
  const gone = query.data !== undefined && isGone(query.error);
  useEffect(() => {
    if (gone) onGone();
  }, [gone, onGone]);
  const body = useRef<HTMLDivElement>(null);
  const [pattern, loaded] = [useSearchPattern(), query.data !== undefined];
  useEffect(() => {
    if (pattern && loaded) body.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
  }, [pattern, loaded]);
  return (
    <>
      <Loaded query={query}>
        {(story) => (
          <>
            <div className="toolbar">
              <VerdictControl id={id} current={story.outcome} onGiven={onVerdict} />
              <span className="grow" />
              <Button
                variant="quiet"
                icon={Trash2}
                aria-label="Forget this episode"
                onClick={() => setForgetting(true)}
              />
            </div>
            <div ref={body} className="episode-body" tabIndex={0}>
              {why && <Notice tone="accent">{why}</Notice>}
              <Facts story={story} linkTo={linkTo} />
              <Judgement story={story} />
              <TimelineView story={story} linkTo={linkTo} />
            </div>
          </>
        )}
      </Loaded>
      {forgetting && <ForgetDialog which={{ ids: [id] }} onClose={() => setForgetting(false)} />}
    </>
  );
}
