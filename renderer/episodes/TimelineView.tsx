import {
  Bot,
  CircleCheck,
  CircleDot,
  CircleX,
  Clock,
  CornerDownRight,
  GitFork,
  type LucideIcon,
  Paperclip,
  User,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Timeline as Story } from '../../shared/contract/outcomes.ts';
import { NO_REPLY } from '../../shared/conversation.ts';
import { INPUT_NAMES } from '../../shared/episode.ts';
import type { Evidence } from '../../shared/outcome.ts';
import './episodes.css';
import { capitalised } from '../../shared/words.ts';
import { Prose } from '../ui/Prose.tsx';
import { Folded, StepEntry } from './StepEntry.tsx';

const MARKS = {
  success: { icon: CircleCheck, tone: 'good' },
  failure: { icon: CircleX, tone: 'bad' },
  unknown: { icon: CircleDot, tone: 'muted' },
};
const ON_REPLY = ['admission', 'declared_failure', 'declined', 'provider_error', 'interrupted', 'running'];
const ON_NEXT = ['correction', 'reworked', 'doubted', 'thanks', 'repetition', 'apology', 'skill_patched'];

function inputTitle(name: string): string {
  const words = INPUT_NAMES[name] ?? `the output of the job ${name.replace(/^job_/, '')}`;
  return capitalised(words);
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }): ReactNode {
  return (
    <ul className="plain-list evidence" aria-label="Evidence">
      {evidence.map(({ code, detail, points_to }) => {
        const { icon: Icon, tone } = MARKS[points_to];
        return (
          <li key={code}>
            <Icon
              className={tone}
              role="img"
              aria-label={points_to === 'unknown' ? 'Note' : `Points to ${points_to}`}
            />
            <Prose text={detail} />
          </li>
        );
      })}
    </ul>
  );
}

const POINTS_TO = {
  success: 'Evidence of success',
  failure: 'Evidence of failure',
  unknown: 'Evidence, counted neither way',
};

/** One moment of the episode. Evidence that rests on it colours it and is noted beneath. */
function Entry({
  icon: Icon,
  marks = [],
  children,
}: {
  icon: LucideIcon;
  marks?: Evidence[];
  children: ReactNode;
}): ReactNode {
  return (
    <li data-points-to={marks[0]?.points_to}>
      <span className="timeline-icon">
        <Icon aria-hidden />
      </span>
      <div className="timeline-entry">
        {children}
        {marks.length > 0 && (
          <span className={`small ${MARKS[marks[0]?.points_to ?? 'unknown'].tone}`}>
            {[...new Set(marks.map(({ points_to }) => POINTS_TO[points_to]))].join(', ')}
          </span>
        )}
      </div>
    </li>
  );
}

export function TimelineView({ story, linkTo }: { story: Story; linkTo: (id: string) => string }): ReactNode {
  const { episode, steps, outcome, next, delegated } = story;
  const marked = (codes: string[]): Evidence[] =>
    outcome.evidence.filter(({ code, call_id }) => !call_id && codes.includes(code));
  return (
    <ol className="plain-list timeline" aria-label="Timeline">
      <Entry icon={episode.kind === 'cron' ? Clock : User}>
        <strong>
          {{ turn: 'Request', cron: 'Cron prompt', subagent: "Sub-agent's goal" }[episode.kind]}
        </strong>
        <Folded className="words" text={episode.request || 'No words came with it.'} />
      </Entry>
      {episode.inputs.map(({ name, output }, n) => (
        <Entry key={n} icon={name === 'steer' ? User : Paperclip}>
          <strong>{inputTitle(name)}</strong>
          <Folded className="words" text={output || 'Empty.'} />
        </Entry>
      ))}
      {steps.map((step, n) => (
        <Entry
          key={n}
          icon={Wrench}
          marks={outcome.evidence.filter(({ call_id }) => call_id === step.call_id)}
        >
          <StepEntry step={step} />
        </Entry>
      ))}
      {delegated.map(({ id, request }) => (
        <Entry key={id} icon={GitFork}>
          <strong>Sub-agent</strong>
          <Link href={linkTo(id)}>{request}</Link>
        </Entry>
      ))}
      <Entry icon={Bot} marks={marked(ON_REPLY)}>
        <strong>{episode.reply ? 'Reply' : NO_REPLY[episode.ending]}</strong>
        {episode.reply && <Folded className="words" text={episode.reply} />}
      </Entry>
      {next && (
        <Entry icon={CornerDownRight} marks={marked(ON_NEXT)}>
          <strong>Next turn</strong>
          <Link href={linkTo(next.id)}>{next.request || 'No words'}</Link>
        </Entry>
      )}
    </ol>
  );
}
