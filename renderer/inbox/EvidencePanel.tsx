import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Review } from '../../shared/contract/inbox.ts';
import { links } from '../../shared/links.ts';
import { isOffer, isWaiting } from '../../shared/proposal.ts';
import { originLabel } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { ChecklistPanel } from '../checklist/ChecklistPanel.tsx';
import { PatchButton } from '../evaluation/ProposalResults.tsx';
import { ReflexReview } from '../reflex-review/ReflexReview.tsx';
import { count, When } from '../ui/format.tsx';
import { Section } from '../ui/layout.tsx';
import { FindingList } from './FindingList.tsx';
import { EvaluationSection } from './EvaluationSection.tsx';
import type { FilePosition } from './FilesView.tsx';
import { reflexFileOf } from './reflex-file.ts';
import { SkillFacts } from './SkillFacts.tsx';
import type { Edits } from './unsaved.ts';

function Expiry({ at }: { at: string }): ReactNode {
  const guard = useQuery(api.inbox.guard.queryOptions());
  if (!guard.data?.on) return null;
  return (
    <>
      <dt>Expires</dt>
      <dd>
        <When at={at} />
      </dd>
    </>
  );
}

function Origin({ review: { proposal, evidence, tokens, files } }: { review: Review }): ReactNode {
  const growth = tokens.after - tokens.before;
  const [episode, ...others] = evidence.episodes;
  return (
    <Section title="Where it came from">
      <dl className="facts">
        <dt>From</dt>
        <dd className="inbox-origin">
          {originLabel(proposal.origin)}
          {proposal.edited && proposal.origin !== 'operator' && '; edited by you'}
        </dd>
        <dt>When</dt>
        <dd>
          <When at={proposal.created_at} />
        </dd>
        {proposal.expires_at && <Expiry at={proposal.expires_at} />}
        {episode && (
          <>
            <dt>Evidence</dt>
            <dd>
              <Link
                href={others.length > 0 ? links.episodes({ ids: evidence.episodes }) : links.episode(episode)}
              >
                {plural(evidence.episodes.length, 'episode')}
              </Link>
            </dd>
          </>
        )}
        {proposal.kind !== 'reflex' && proposal.kind !== 'job' && !proposal.fault && files.length > 0 && (
          <>
            <dt>Tokens</dt>
            <dd>
              {growth === 0
                ? 'No change'
                : `About ${count(Math.abs(growth))} ${growth > 0 ? 'more' : 'fewer'}`}
            </dd>
          </>
        )}
        {isOffer(proposal) && (
          <>
            <dt>Reflex</dt>
            <dd>
              <Link href={links.reflex(proposal.subject)}>{proposal.subject}</Link>
            </dd>
          </>
        )}
      </dl>
      {[...new Set(evidence.notes.map(({ detail }) => detail))].map((detail) => (
        <p key={detail}>{detail}</p>
      ))}
    </Section>
  );
}

interface Props {
  review: Review;
  edits: Edits;
  onPlace: (place: FilePosition) => void;
}

/** Beside the diff: what the checks found, and what there is to know before deciding. */
export function EvidencePanel({ review, edits, onPlace }: Props): ReactNode {
  const { proposal, files, skills, record, actions } = review;
  const reflex = reflexFileOf(review);
  // They are all in the table beside it. A mark that blocks the change must be within reach, though.
  const listsMany = files.length === 0 && actions.length > 3 && !review.findings.some(({ blocks }) => blocks);
  const flagged = review.findings.length > 0;
  const checks = isWaiting(proposal) && !proposal.fault && files.length + actions.length > 0 && (
    <Section title="Checks">
      <FindingList review={review} dirty={edits.dirty} onPlace={onPlace} />
    </Section>
  );
  return (
    <aside className="inbox-evidence" aria-label="Evidence and checks" tabIndex={0}>
      {record !== null && (
        <Section title="What Hermes staged">
          <pre>{record || '(an empty file)'}</pre>
        </Section>
      )}
      {flagged && checks}
      {proposal.form === 'go_live' && isWaiting(proposal) && <ChecklistPanel source={{ id: proposal.id }} />}
      {reflex && (
        <ReflexReview
          proposalId={proposal.id}
          yaml={edits.texts[reflex.path] ?? reflex.after ?? ''}
          onChange={
            reflex.editable && isWaiting(proposal) ? (text) => edits.change(reflex.path, text) : undefined
          }
        />
      )}
      {!flagged && checks}
      <EvaluationSection review={review} dirty={edits.dirty} />
      <Origin review={review} />
      {!listsMany && skills.slice(0, 3).map((skill) => <SkillFacts key={skill.id} skill={skill} />)}
      {!listsMany && skills.length > 3 && (
        <Section title={`${skills.length - 3} more`}>
          <div className="row wrap">
            {skills.slice(3).map(({ id, name }) => (
              <Link key={id} href={links.skill(name)}>
                {name}
              </Link>
            ))}
          </div>
        </Section>
      )}
      {review.jobs.length > 0 && (
        <Section title={review.jobs.length > 1 ? plural(review.jobs.length, 'job') : 'Job'}>
          <ul className="plain-list">
            {review.jobs.map(({ id, name }) => (
              <li key={id} className="truncate">
                <Link href={links.cronJob(id)}>{name}</Link>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {files.length > 0 && proposal.kind !== 'job' && (
        <div>
          <PatchButton id={proposal.id} />
        </div>
      )}
    </aside>
  );
}
