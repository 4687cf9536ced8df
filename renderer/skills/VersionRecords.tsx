import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { EpisodeLink } from '../../shared/links.ts';
import type { VersionRecord } from '../../shared/record.ts';
import { api } from '../api.ts';
import { RecoverButton } from '../inbox/RecoverButton.tsx';
import { Badge, Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { When } from '../ui/format.tsx';
import { Loaded, Notice, Section } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { ConfidenceBar, OutcomeCount } from './marks.tsx';

export function VersionChange({
  skill,
  label,
  onClose,
}: {
  skill: string;
  label: string;
  onClose: () => void;
}): ReactNode {
  const change = useQuery(api.confidence.versionChange.queryOptions({ input: { skill, label } }));
  return (
    <Dialog title={`What ${label} changed in SKILL.md`} wide onClose={onClose}>
      <Loaded query={change}>
        {({ before, after }) =>
          before === after ? (
            <Notice>
              SKILL.md is the same as in the version before. The History tab shows the other files.
            </Notice>
          ) : (
            <Editor path="SKILL.md" before={before} value={after ?? ''} height={400} />
          )
        }
      </Loaded>
    </Dialog>
  );
}

interface Props {
  versions: VersionRecord[];
  scope: EpisodeLink;
  installed: boolean;
}

export function VersionRecords({ versions, scope, installed }: Props): ReactNode {
  const [shown, setShown] = useState<string>();
  const { skill } = scope;
  if (versions.length < 2) return null;
  const counted = (title: string, outcome: 'success' | 'failure'): Column<VersionRecord> => ({
    title,
    width: 86,
    align: 'right',
    cell: (version) => <OutcomeCount record={version} outcome={outcome} scope={scope} />,
  });
  const inForce = versions.find(({ current }) => current)?.text_hash;
  const actions = (version: VersionRecord): ReactNode =>
    skill && (
      <span className="row version-actions">
        {installed && version.version === null && version.text_hash && version.text_hash !== inForce && (
          <RecoverButton skill={skill} textHash={version.text_hash} />
        )}
        {version !== versions[0] && <Button onClick={() => setShown(version.label)}>What changed</Button>}
      </span>
    );
  const columns: Column<VersionRecord>[] = [
    {
      title: 'Version',
      width: 150,
      cell: (version) => (
        <span className="row">
          {version.label}
          {version.current && <Badge tone="accent">current</Badge>}
        </span>
      ),
    },
    { title: 'Since', width: 104, cell: (version) => <When at={version.since} /> },
    { title: 'Confidence', width: 122, cell: (version) => <ConfidenceBar confidence={version.confidence} /> },
    counted('Successes', 'success'),
    counted('Failures', 'failure'),
    ...(skill ? [{ title: 'Text', align: 'right' as const, cell: actions }] : []),
  ];
  const recovered = versions.some((version) => version.version === null);
  const hint = skill
    ? recovered && 'Those without a version number were recovered from transcripts'
    : 'A new one starts when its prompt or a skill that it loads changes';
  return (
    <Section title="Record by version" hint={hint}>
      <Table
        label="Record by version"
        rows={versions.toReversed()}
        columns={columns}
        rowKey={(version) => version.label}
      />
      {skill && shown && <VersionChange skill={skill} label={shown} onClose={() => setShown(undefined)} />}
    </Section>
  );
}
