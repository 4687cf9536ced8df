import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { OutputKind, UsualOutput } from '../../shared/contract/job-page.ts';
import { links } from '../../shared/links.ts';
import { percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Badge } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';
import './jobs.css';

function afterwards({ runs, silent_runs: silent }: OutputKind): string {
  if (silent === 0) return 'Reported';
  return silent === runs ? 'Silent' : `Silent in ${silent} of ${runs}`;
}

function Kind({ kind, of }: { kind: OutputKind; of: number }): ReactNode {
  const { runs, exit_code, example, ranges, at, episode_id } = kind;
  return (
    <>
      <div className="output-share">
        <strong className="number">{percent(runs / of)}</strong>
        <div className="muted small">{plural(runs, 'run')}</div>
      </div>
      <div className="grow stack">
        {example ? <pre>{example}</pre> : <span className="muted">No output</span>}
        {ranges.length > 0 && (
          <div className="small muted">
            Ranges seen:
            {ranges.map((line, index) => (
              <div key={index} className="mono">
                {line}
              </div>
            ))}
          </div>
        )}
        <div className="row wrap small muted">
          {exit_code ? <Badge tone="warn">exit code {exit_code}</Badge> : null}
          <Badge>{afterwards(kind)}</Badge>
          <span className="grow" />
          <span>
            Latest:{' '}
            {episode_id ? (
              <Link href={links.episode(episode_id)} className="evidence-link">
                <When at={at} />
              </Link>
            ) : (
              <When at={at} />
            )}
          </span>
        </div>
      </div>
    </>
  );
}

function Source({ output: { source, is_step, runs, kinds } }: { output: UsualOutput }): ReactNode {
  const others = runs - kinds.reduce((sum, kind) => sum + kind.runs, 0);
  return (
    <Section
      title={is_step ? source : source.replace(/^./, (first) => first.toUpperCase())}
      hint={`In ${plural(runs, 'recent run')}`}
    >
      {kinds.length > 0 && (
        <Rows items={kinds} itemKey={({ at }) => at} most={kinds.length}>
          {(kind) => <Kind kind={kind} of={runs} />}
        </Rows>
      )}
      {others > 0 && (
        <p className="muted">{plural(others, 'other')} had a rarer shape, or were cut or masked.</p>
      )}
    </Section>
  );
}

export function UsualOutputs({ job }: { job: string }): ReactNode {
  return (
    <Loaded query={useQuery(api.jobPage.usualOutputs.queryOptions({ input: { id: job } }))}>
      {(outputs) =>
        outputs.length === 0 ? (
          <Empty title="No usual output">
            Its recent runs share no step and no script whose output could be compared.
          </Empty>
        ) : (
          outputs.map((output, index) => <Source key={index} output={output} />)
        )
      }
    </Loaded>
  );
}
