import { useMutation, useQuery } from '@tanstack/react-query';
import { ThumbsDown, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RecordedDecision, ReflexRun, ShadowRun } from '../../shared/decision.ts';
import { metNews, NEWS, savedText } from '../../shared/explanation.ts';
import { callText } from '../../shared/reflex/wording.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api, client } from '../api.ts';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { duration, When } from '../ui/format.tsx';
import { Loaded, Notice, Section } from '../ui/layout.tsx';
import { BranchTaken, UnacceptedOutput } from './BranchTaken.tsx';
import { CallList, DecisionExplanation, Reasons } from './Explanation.tsx';
import { RouteBadge, StateBadge } from './marks.tsx';
import { EpisodeReply } from './EpisodeReply.tsx';

function ReportWrong({ id, reflex }: Pick<RecordedDecision, 'id' | 'reflex'>): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <DecisionButton icon={ThumbsDown} keys="w" label="This was wrong" run={() => setAsking(true)} />
      {asking && (
        <ReasonDialog
          title="This was wrong"
          confirm="Suspend the reflex"
          danger
          onConfirm={(reason) => client.routing.reportWrong({ id, reason })}
          onClose={() => setAsking(false)}
        >
          <p>
            This suspends {reflex} and adds the request to its back-test. What the steps did is not undone.
          </p>
        </ReasonDialog>
      )}
    </>
  );
}

function WithdrawReport({ id }: Pick<RecordedDecision, 'id'>): ReactNode {
  const withdraw = useMutation(api.routing.withdrawWrong.mutationOptions());
  return (
    <DecisionButton
      icon={Undo2}
      title="The run is judged as before. The reflex stays suspended until you move it."
      label="Withdraw the report"
      busy={withdraw.isPending}
      run={() => withdraw.mutate({ id })}
    />
  );
}

function RunView({ decision, run }: { decision: RecordedDecision; run: ReflexRun }): ReactNode {
  return (
    <Section
      title={run.supervised ? 'Supervised run' : 'Run'}
      hint={<StateBadge state={run.state} />}
      actions={
        run.wrong === null ? (
          <ReportWrong id={decision.id} reflex={decision.reflex} />
        ) : (
          <WithdrawReport id={decision.id} />
        )
      }
    >
      {run.wrong !== null && <Notice tone="warn">Reported as wrong: {run.wrong}</Notice>}
      {decision.taken && <BranchTaken taken={decision.taken} />}
      {metNews(run) && (
        <UnacceptedOutput line={run.line}>
          <p>{run.detail}</p>
          <p className="muted">{NEWS}</p>
        </UnacceptedOutput>
      )}
      {run.steps.length > 0 && (
        <ol className="plain-list decision-steps card">
          {run.steps.map((step) => (
            <li key={step.call_id}>
              <div className="row">
                <span className="mono decision-call grow">{callText(step)}</span>
                <span className="muted small number">{duration(step.duration_ms)}</span>
                <StateBadge state={step.status} title={step.detail} />
              </div>
              {step.output && (
                <pre className="decision-text" tabIndex={0}>
                  {step.output}
                </pre>
              )}
            </li>
          ))}
        </ol>
      )}
      {decision.episode_id && run.state !== 'running' && run.state !== 'stopped' && (
        <EpisodeReply episodeId={decision.episode_id} by={run.state === 'answered' ? 'reflex' : 'model'} />
      )}
      {!metNews(run) && (
        <p>
          {run.detail} Outcome: {run.outcome}.
          {run.saved && run.wrong === null && ` Saved ${savedText(run.saved)}.`}
        </p>
      )}
    </Section>
  );
}

function ShadowView({ decision, shadow }: { decision: RecordedDecision; shadow: ShadowRun }): ReactNode {
  const acknowledge = useMutation(api.routing.acknowledge.mutationOptions());
  const waiting = shadow.in_writing_step && shadow.acknowledged_by === null;
  const button = (
    <DecisionButton
      keys="a"
      label="Acknowledge"
      help="Acknowledge the disagreement"
      busy={acknowledge.isPending}
      run={() => acknowledge.mutate({ id: decision.id })}
    />
  );
  return (
    <Section
      title={shadow.spot_check ? 'Spot check' : 'Shadow run'}
      hint={<StateBadge state={shadow.state} />}
    >
      {waiting && (
        <Notice tone="warn" action={button}>
          They differ in a step that changes something. The reflex cannot go live until you have seen this.
        </Notice>
      )}
      {decision.taken && <BranchTaken taken={decision.taken} />}
      {shadow.line !== null && (
        <UnacceptedOutput line={shadow.line}>
          <p className="muted">Live, it would have handed this run to the model.</p>
        </UnacceptedOutput>
      )}
      <div className="decision-sides">
        <div className="card stack">
          <span className="muted">The reflex would have run</span>
          <CallList calls={decision.steps} />
        </div>
        <div className="card stack">
          <span className="muted">The model ran</span>
          {shadow.state === 'waiting' ? (
            <p className="muted">Its turn has not been read yet.</p>
          ) : (
            <CallList calls={shadow.model_steps} />
          )}
        </div>
      </div>
      {decision.episode_id && <EpisodeReply episodeId={decision.episode_id} by="model" />}
      <p className="decision-call">
        {shadow.detail}
        {shadow.acknowledged_by && ` Acknowledged by ${shadow.acknowledged_by}.`}
      </p>
    </Section>
  );
}

function Heading({ decision }: { decision: RecordedDecision }): ReactNode {
  const { request, route, at, person, platform, model_calls, duration_ms, episode_id } = decision;
  return (
    <div className="stack">
      <h2 className="decision-request">{request || '(no words)'}</h2>
      <div className="row wrap muted">
        <RouteBadge route={route} />
        <span>
          <When at={at} /> · {person ?? 'nobody'} on {platform}
          {model_calls !== null && ` · ${plural(model_calls, 'model call')} · ${duration(duration_ms)}`}
        </span>
        <span className="grow" />
        {episode_id && <Link href={links.episode(episode_id)}>Open the episode</Link>}
      </div>
      <Reasons decision={decision} />
    </div>
  );
}

export function DecisionDetail({ id }: { id: string }): ReactNode {
  const query = useQuery(api.routing.why.queryOptions({ input: { id } }));
  return (
    <Loaded query={query}>
      {(decision) => {
        const { run, shadow } = decision;
        const ran = run && <RunView decision={decision} run={run} />;
        return (
          <div className="decision-detail" tabIndex={0}>
            <Heading decision={decision} />
            <DecisionExplanation decision={decision}>
              {ran ?? (shadow && <ShadowView decision={decision} shadow={shadow} />)}
            </DecisionExplanation>
          </div>
        );
      }}
    </Loaded>
  );
}
