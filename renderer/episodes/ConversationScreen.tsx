import { useQuery } from '@tanstack/react-query';
import { Bot, CloudOff, GitFork, User } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import type { ConversationTurn } from '../../shared/contract/episodes.ts';
import {
  NO_REPLY,
  outageInWords,
  type TurnSpan,
  stepsInWords,
  stretchesOf,
} from '../../shared/conversation.ts';
import type { EpisodeLink } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Badge } from '../ui/controls.tsx';
import { dateTime } from '../ui/format.tsx';
import { Loaded, Page } from '../ui/layout.tsx';
import './conversation.css';
import { conversationLink, episodeLink } from './filter-link.ts';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import { Folded } from './StepEntry.tsx';

interface Props {
  /** The episode that the operator came from. */
  id: string;
  filter: EpisodeLink;
}

function Turn({ turn, id, filter }: Props & { turn: ConversationTurn }): ReactNode {
  const element = useRef<HTMLElement>(null);
  const current = turn.id === id;
  useEffect(() => {
    if (current) element.current?.scrollIntoView({ block: 'center' });
  }, [current]);
  return (
    <article ref={element} className="turn" aria-current={current || undefined}>
      <div className="row small">
        <Link href={episodeLink(turn.id, filter)}>{dateTime(turn.at)}</Link>
        <span className="muted truncate grow">
          {[stepsInWords(turn), ...turn.skills].filter(Boolean).join(' · ')}
        </span>
        {turn.undone && <Badge>Undone</Badge>}
        {turn.outcome && !turn.outage && <OutcomeBadge outcome={turn.outcome} />}
      </div>
      <div className="turn-words turn-request">
        <User role="img" aria-label="Request" />
        <div className="grow">
          <Folded className="words" text={turn.request || 'No words came with it.'} />
        </div>
      </div>
      <div className="turn-words">
        <Bot role="img" aria-label="Reply" />
        <div className="grow">
          <Folded
            className={turn.reply ? 'words' : 'words muted'}
            text={turn.reply || NO_REPLY[turn.ending]}
          />
        </div>
      </div>
      {turn.branches.map((branch) => (
        <Link key={branch} href={conversationLink(branch, filter)} className="row small">
          <GitFork aria-hidden />A branch goes on from here
        </Link>
      ))}
    </article>
  );
}

function Turns({ turns, ...props }: Props & { turns: ConversationTurn[] }): ReactNode {
  const resumed = new Set(turns.filter((turn, n) => n > 0 && turn.session_id !== turns[n - 1]?.session_id));
  const shown = (stretch: TurnSpan): ReactNode =>
    stretch.turns.map((turn) => (
      <div key={turn.id}>
        {resumed.has(turn) && (
          <p className="conversation-break small muted">Hermes went on in a new session</p>
        )}
        <Turn turn={turn} {...props} />
      </div>
    ));
  return (
    <div className="conversation">
      {stretchesOf(turns).map((stretch) => (
        <div key={stretch.turns[0]?.id} className={stretch.outage ? 'conversation-outage' : undefined}>
          {stretch.outage && (
            <strong className="row tone-warn">
              <CloudOff aria-hidden />
              {outageInWords(stretch)}
            </strong>
          )}
          {shown(stretch)}
        </div>
      ))}
    </div>
  );
}

export function ConversationScreen({ id, filter }: Props): ReactNode {
  const query = useQuery(api.episodes.conversation.queryOptions({ input: { id } }));
  return (
    <Page
      title="Conversation"
      parent={{ title: 'Episodes', link: episodeLink(id, filter) }}
      detail={query.data && <span className="muted">{plural(query.data.length, 'turn')}</span>}
    >
      <Loaded query={query}>{(turns) => <Turns turns={turns} id={id} filter={filter} />}</Loaded>
    </Page>
  );
}
