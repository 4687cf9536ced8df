import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { ExplainedMode, FailureSource, Recovery } from '../../shared/record.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { StartButton } from '../evaluation/StartButton.tsx';
import { Badge, Button, type Tone } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Section } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';
import { openProposal } from './Suggestions.tsx';

const FAULTS: Record<FailureSource, { tone: Tone; words: string }> = {
  skill: { tone: 'bad', words: 'likely its instructions' },
  surroundings: { tone: 'warn', words: 'likely its environment' },
  unclear: { tone: 'neutral', words: 'fault unclear' },
};

function WhatWorked({
  recovery,
  mode,
  skill,
}: {
  recovery: Recovery;
  mode: string;
  skill: string | undefined;
}): ReactNode {
  const propose = useMutation(api.confidence.proposeRecovery.mutationOptions({ onSuccess: openProposal }));
  return (
    <div className="stack recovery">
      <div className="row">
        <div className="grow">
          <Link href={links.episode(recovery.episode_id)} className="evidence-link">
            What worked
          </Link>
          {recovery.failed && (
            <>
              {' '}
              after <code>{recovery.failed}</code> failed
            </>
          )}
          {recovery.correction && <> after “{recovery.correction}”</>}
          {!recovery.exact && (
            <span className="muted"> (partly masked or cut, so it is not offered as a patch)</span>
          )}
        </div>
        {skill && recovery.exact && (
          <Button disabled={propose.isPending} onClick={() => propose.mutate({ skill, mode })}>
            Propose as a patch
          </Button>
        )}
      </div>
      {recovery.steps.length > 0 && <pre>{recovery.steps.join('\n')}</pre>}
    </div>
  );
}

function Mode({ mode, skill }: { mode: ExplainedMode; skill: string | undefined }): ReactNode {
  const { tone, words } = FAULTS[mode.fault];
  return (
    <div className="stack grow">
      <div className="row wrap">
        <h3>{mode.name}</h3>
        <Badge tone={tone}>{words}</Badge>
        <span className="grow" />
        {mode.count > 0 && (
          <Link href={links.episodes({ ids: mode.episodes })} className="bad">
            {plural(mode.count, 'failure')}
          </Link>
        )}
        {mode.recovered_count > 0 && (
          <Link href={links.episodes({ ids: mode.recovered_episodes })}>
            {mode.recovered_count} recovered
          </Link>
        )}
        <span className="muted">
          last <When at={mode.last_at} />
        </span>
        {skill && <StartButton skill={skill} task={{ kind: 'improve', skill, mode: mode.id }} />}
      </div>
      <code className="mode-summary">{mode.summary}</code>
      <div className="muted">{mode.fault_reason}</div>
      {mode.recovery && <WhatWorked recovery={mode.recovery} mode={mode.id} skill={skill} />}
      {mode.proposals.slice(0, 3).map(({ id, summary, related }) => (
        <div key={id} className="truncate">
          <span className="muted">
            {related ? 'A waiting proposal mentions this: ' : 'Also waiting for this skill: '}
          </span>
          <Link href={links.proposal(id)} className="evidence-link">
            {summary}
          </Link>
        </div>
      ))}
    </div>
  );
}

/** `skill` is the installed skill that a recovery can be proposed for. */
export function FailureModes({ modes, skill }: { modes: ExplainedMode[]; skill?: string }): ReactNode {
  if (modes.length === 0) return null;
  return (
    <Section title="Failure modes" hint="Grouped with ids, paths and numbers aside">
      <Rows items={modes} itemKey={(mode) => mode.id} most={3}>
        {(mode) => <Mode mode={mode} skill={skill} />}
      </Rows>
    </Section>
  );
}
