import { useQuery } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { originLabel, type Subject, type Version } from '../../shared/version.ts';
import { api } from '../api.ts';
import { Badge, Button } from '../ui/controls.tsx';
import { dateTime, When } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { BatchDialog, RollbackDialog } from './RollbackDialog.tsx';
import { SnapshotDiff } from './SnapshotDiff.tsx';
import './versions.css';

function VersionRow({ version, onSelect }: { version: Version; onSelect: () => void }): ReactNode {
  const plain = version.change === 'edited' || version.change === 'created';
  return (
    <button type="button" className="list-row" onClick={onSelect}>
      <span className="row">
        <strong className="grow truncate">Version {version.version}</strong>
        {!plain && <Badge tone={version.snapshot === null ? 'warn' : 'neutral'}>{version.change}</Badge>}
        {plain && version.current && <Badge tone="accent">current</Badge>}
      </span>
      <span className="muted small truncate">
        <When at={version.at} /> · {originLabel(version.origin)}
      </span>
    </button>
  );
}

function About({ version }: { version: Version }): ReactNode {
  const [undoing, setUndoing] = useState(false);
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
      {others > 0 && <Button onClick={() => setUndoing(true)}>Undo all {others + 1} changes…</Button>}
      {undoing && <BatchDialog batch={batch} onClose={() => setUndoing(false)} />}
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
  const [rollingBack, setRollingBack] = useState(false);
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
  useShortcut('shift+j', 'Older version', () => step(-1));
  useShortcut('shift+k', 'Newer version', () => step(1));
  useShortcut('shift+r', 'Roll back', () => setRollingBack(true), { enabled: !!possible });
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
          {(one) => <VersionRow version={one} onSelect={() => setChoice({ version: one.version })} />}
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
            <Button icon={RotateCcw} shortcut="shift+r" onClick={() => setRollingBack(true)}>
              {subject.present ? 'Roll back to' : 'Restore'} version {target.version}
            </Button>
          )}
        </div>
        <About key={shown.seq} version={shown} />
        <SnapshotDiff before={versions[from - 1]?.snapshot ?? null} after={shown.snapshot} />
      </div>
      {rollingBack && target && (
        <RollbackDialog
          subject={subject}
          to={target}
          onClose={() => {
            setRollingBack(false);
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
export function History({ subject, fill }: { subject: string; fill?: boolean }): ReactNode {
  const history = useQuery(api.versions.history.queryOptions({ input: { subject } }));
  return (
    <Loaded query={history}>{(data) => <Versions key={data.subject.id} {...data} fill={fill} />}</Loaded>
  );
}
