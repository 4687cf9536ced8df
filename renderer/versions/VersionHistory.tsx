import { useQuery } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { VersionRecord } from '../../shared/record.ts';
import { originLabel, type Subject, type Version } from '../../shared/version.ts';
import { api } from '../api.ts';
import { ConfidenceBar, OutcomeCount } from '../skills/marks.tsx';
import { Badge, Button } from '../ui/controls.tsx';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { dateTime, When } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { BatchDialog, RollbackDialog } from './RollbackDialog.tsx';
import { SnapshotDiff } from './SnapshotDiff.tsx';
import './versions.css';

interface Recorded {
  version: Version;
  /** How its uses went, for a skill that has been used in this version. */
  record: VersionRecord | undefined;
}

function VersionRow({ version, record, onSelect }: Recorded & { onSelect: () => void }): ReactNode {
  const plain = version.change === 'edited' || version.change === 'created';
  return (
    <button type="button" className="list-row" onClick={onSelect}>
      <span className="row">
        <strong className="grow truncate">Version {version.version}</strong>
        {!plain && <Badge tone={version.snapshot === null ? 'warn' : 'neutral'}>{version.change}</Badge>}
        {plain && version.current && <Badge tone="accent">current</Badge>}
      </span>
      <span className="row small">
        <span className="muted truncate grow">
          <When at={version.at} /> · {originLabel(version.origin)}
        </span>
        {record && (
          <span className="number" title="Successes out of judged uses">
            {record.success_count}/{record.success_count + record.failure_count}
          </span>
        )}
      </span>
    </button>
  );
}

function About({
  version,
  record,
  skill,
  onUndo,
}: Recorded & { skill: string; onUndo: (batch: string) => void }): ReactNode {
  const { origin, actor, reason, episode_id, batch } = version;
  const together = useQuery(
    api.versions.batch.queryOptions({ input: { batch }, enabled: origin !== 'first_seen' }),
  );
  const others = new Set(together.data?.map((one) => one.subject_id)).size - 1;
  return (
    <div className="version-about row wrap">
      <span className="grow">
        <span className="muted">
          {[dateTime(version.at), originLabel(origin), actor].filter(Boolean).join(' · ')}
        </span>
        {reason && ` · ${reason}`}{' '}
        {episode_id && <Link href={links.episode(episode_id)}>Open the episode</Link>}
      </span>
      {others > 0 && <Button onClick={() => onUndo(batch)}>Undo all {others + 1} changes…</Button>}
      {record && (
        <div className="row version-record">
          <p>
            <OutcomeCount record={record} outcome="success" scope={{ skill }} /> succeeded,{' '}
            <OutcomeCount record={record} outcome="failure" scope={{ skill }} /> failed
          </p>
          <ConfidenceBar confidence={record.confidence} />
        </div>
      )}
    </div>
  );
}

function Versions({
  subject,
  versions,
  fill,
}: {
  subject: Subject;
  versions: Version[];
  fill?: boolean;
}): ReactNode {
  const [choice, setChoice] = useState<{ version: number; from?: number }>();
  // Each dialog holds what it is about, since a new version moves the rest of the page on.
  const [rollingBack, setRollingBack] = useState<Version>();
  const [undoing, setUndoing] = useState<string>();
  const records = useQuery(api.versions.records.queryOptions({ input: { subject: subject.id } }));
  const recordOf = ({ version }: Version): VersionRecord | undefined =>
    records.data?.find((one) => one.version === version);
  const number = choice?.version ?? subject.version;
  const from = choice?.from ?? number - 1;
  const shown = versions[number - 1];
  // Looking at the current version, the way back leads to the one that it is compared with.
  const target = shown?.current ? versions[from - 1] : shown;
  const possible =
    target &&
    (target.snapshot !== subject.snapshot ||
      (subject.present && target.path !== subject.path && subject.kind === 'skill'));
  const step = (by: number): unknown => versions[number - 1 + by] && setChoice({ version: number + by });
  useShortcut('shift+j', 'Older version', () => step(-1), { role: 'moves' });
  useShortcut('shift+k', 'Newer version', () => step(1), { role: 'moves' });
  if (!shown) return null;
  const newestFirst = versions.toReversed();
  return (
    <div className={fill ? 'history-fill' : 'history'}>
      <div>
        <VirtualList
          label={`Versions of ${subject.name}`}
          items={newestFirst}
          itemKey={(one) => String(one.version)}
          rowHeight={52}
          selected={String(number)}
        >
          {(one) => (
            <VersionRow
              version={one}
              record={recordOf(one)}
              onSelect={() => setChoice({ version: one.version })}
            />
          )}
        </VirtualList>
      </div>
      <div>
        <div className="toolbar">
          <select
            aria-label="Compare with"
            value={from}
            onChange={(event) => setChoice({ version: number, from: Number(event.target.value) })}
          >
            {newestFirst.map(
              ({ version }) =>
                version !== number && (
                  <option key={version} value={version}>
                    Version {number} against {version}
                  </option>
                ),
            )}
            <option value={0}>Version {number} in full</option>
          </select>
          <span className="grow" />
          {possible && (
            <DecisionButton
              key={target.seq}
              icon={RotateCcw}
              keys="shift+r"
              label={`${subject.present ? 'Roll back to' : 'Restore'} version ${target.version}`}
              help="Roll back"
              run={() => setRollingBack(target)}
            />
          )}
        </div>
        <About
          key={shown.seq}
          version={shown}
          record={recordOf(shown)}
          skill={subject.name}
          onUndo={setUndoing}
        />
        <SnapshotDiff before={versions[from - 1]?.snapshot ?? null} after={shown.snapshot} />
      </div>
      {undoing && <BatchDialog batch={undoing} onClose={() => setUndoing(undefined)} />}
      {rollingBack && (
        <RollbackDialog
          subject={subject}
          to={rollingBack}
          onClose={() => {
            setRollingBack(undefined);
            setChoice(undefined);
          }}
        />
      )}
    </div>
  );
}

/**
 * A subject's versions: diff any two, roll back. `subject` is an id, `skill:NAME`, `reflex:NAME` or a memory
 * file's name. It is a box of fixed height, or with `fill` fills a flex column.
 */
export function VersionHistory({ subject, fill }: { subject: string; fill?: boolean }): ReactNode {
  const history = useQuery(api.versions.history.queryOptions({ input: { subject } }));
  return (
    <Loaded query={history}>{(data) => <Versions key={data.subject.id} {...data} fill={fill} />}</Loaded>
  );
}
