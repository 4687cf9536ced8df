import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { FileDiff } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Badge } from '../ui/controls.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Empty, Loaded } from '../ui/layout.tsx';
import './versions.css';

export function fileChange({ before, after }: FileDiff): string {
  if (before === null) return 'added';
  return after === null ? 'removed' : 'changed';
}

function Files({ files }: { files: FileDiff[] }): ReactNode {
  const [path, setPath] = useState<string>();
  const file = files.find((one) => one.path === path) ?? files[0];
  if (!file) return <Empty title="The files are the same">Choose another version to compare with.</Empty>;
  return (
    <>
      <div className="toolbar changed-files">
        {files.length === 1 ? (
          <span className="mono truncate">{file.path}</span>
        ) : (
          <>
            <select
              aria-label="File"
              className="mono"
              value={file.path}
              onChange={(event) => setPath(event.target.value)}
            >
              {files.map((one) => (
                <option key={one.path}>{one.path}</option>
              ))}
            </select>
            <span className="muted">
              {files.indexOf(file) + 1} of {plural(files.length, 'file')}
            </span>
          </>
        )}
        <Badge>{fileChange(file)}</Badge>
        {file.note && <Badge tone="warn">{file.note}</Badge>}
      </div>
      <Editor
        key={file.path}
        path={file.path}
        before={file.before ?? undefined}
        value={file.after ?? ''}
        inline={file.after === null}
      />
    </>
  );
}

/** Two snapshots, file by file. It fills a flex column. */
export function SnapshotDiff(input: { before: string | null; after: string | null }): ReactNode {
  const diff = useQuery(api.versions.diff.queryOptions({ input }));
  return <Loaded query={diff}>{(files) => <Files files={files} />}</Loaded>;
}
