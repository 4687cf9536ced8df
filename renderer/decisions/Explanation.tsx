import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Decision, Fit, Hint, RecordedDecision, RunnerUp } from '../../shared/decision.ts';
import { learnedText } from '../../shared/explanation.ts';
import { callText } from '../../shared/reflex/wording.ts';
import { links } from '../../shared/links.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { plural } from '../../shared/words.ts';
import { dateTime } from '../ui/format.tsx';
import { Section } from '../ui/layout.tsx';
import { GateList } from './marks.tsx';

export function CallList({ calls }: { calls: ToolCall[] }): ReactNode {
  if (calls.length === 0) return <p className="muted">No steps.</p>;
  return (
    <ol className="plain-list decision-steps">
      {calls.map((call, index) => (
        <li key={index} className="mono decision-call">
          {callText(call)}
        </li>
      ))}
    </ol>
  );
}

function Match({
  fit: { reflex, template, slots, approval },
  request,
}: {
  fit: Fit;
  request?: string;
}): ReactNode {
  return (
    <dl className="facts">
      <dt>Reflex</dt>
      <dd>
        <p>
          {approval ? <Link href={links.reflex(reflex)}>{reflex}</Link> : reflex}
          <span className="muted">
            {approval
              ? `, version ${approval.version}, approved by ${approval.by.replace(/^operator:/, '')} on ${dateTime(approval.at)}`
              : ', a candidate'}
          </span>
        </p>
      </dd>
      {template !== request && (
        <>
          <dt>Template</dt>
          <dd className="mono decision-request">{template ?? 'called by name'}</dd>
        </>
      )}
      {Object.entries(slots).map(([name, value]) => (
        <Fragment key={name}>
          <dt className="mono">{`{{${name}}}`}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function RunnersUp({ runnersUp }: { runnersUp: RunnerUp[] }): ReactNode {
  return (
    <Section title="Runners-up" hint="and why they lost">
      <dl className="facts">
        {runnersUp.map(({ reflex, detail }, index) => (
          <Fragment key={index}>
            <dt>{reflex}</dt>
            <dd>{detail}</dd>
          </Fragment>
        ))}
      </dl>
    </Section>
  );
}

function GivenHint({ hint: { text, episodes, calls_before } }: { hint: Hint }): ReactNode {
  const source = <Link href={links.episodes({ ids: episodes })}>{plural(episodes.length, 'episode')}</Link>;
  return (
    <Section title="Hint">
      <p className="muted">
        From {source}; the best took {plural(calls_before, 'model call')}.
      </p>
      <pre className="decision-text" tabIndex={0}>
        {text || 'Forgotten, with the episode that it quoted.'}
      </pre>
    </Section>
  );
}

/** Why a request went the way it did. `children` is what then happened; without it, the planned steps show. */
export function DecisionExplanation({
  decision,
  children,
}: {
  decision: Decision & { request?: string };
  children?: ReactNode;
}): ReactNode {
  const { fit, runners_up, hint } = decision;
  return (
    <>
      {fit && <Match fit={fit} request={decision.request} />}
      {fit &&
        (children ?? (
          <Section title="Its steps" hint="not run">
            <CallList calls={fit.steps} />
          </Section>
        ))}
      {fit && (
        <Section title="Gates">
          <GateList gates={fit.gates} />
        </Section>
      )}
      {runners_up.length > 0 && <RunnersUp runnersUp={runners_up} />}
      {hint && <GivenHint hint={hint} />}
    </>
  );
}

/** The reasons, leaving the rest of the shut gates to their own list. */
export function Reasons({
  decision: { reasons, fit, learned = [] },
}: {
  decision: Decision & Partial<Pick<RecordedDecision, 'learned'>>;
}): ReactNode {
  const shown = reasons.filter(
    ({ code }, index) => index === 0 || !fit?.gates.some((gate) => gate.code === code),
  );
  return <p>{[...shown.map(({ detail }) => detail), ...learned.map(learnedText)].join(' ')}</p>;
}
