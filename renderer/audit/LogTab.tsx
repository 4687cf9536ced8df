import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, ShieldCheck, X } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { Notice } from '../ui/layout.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { AuditLog } from './AuditLog.tsx';

export function LogTab({ subject }: { subject?: string }): ReactNode {
  const [search, setSearch] = useState('');
  const [action, setAction] = useState('');
  const filter = { subject, action, search: useDeferredValue(search.trim()) };
  const actions = useQuery(api.versions.auditActions.queryOptions());
  const verify = useMutation(api.versions.verifyAudit.mutationOptions());
  const save = useMutation(
    api.versions.exportAudit.mutationOptions({ onSuccess: (file) => download(file.file_name, file.text) }),
  );
  useShortcut('v', 'Verify the chain', () => verify.mutate(undefined));
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search the log" maxLength={200} value={search} onChange={setSearch} />
        <select aria-label="Action" value={action} onChange={(event) => setAction(event.target.value)}>
          <option value="">Every action</option>
          {actions.data?.map((one) => (
            <option key={one} value={one}>
              {one.replaceAll('_', ' ')}
            </option>
          ))}
        </select>
        {subject && (
          <Button icon={X} title="Show every subject" onClick={() => navigate(links.audit)}>
            {subject}
          </Button>
        )}
        <span className="grow" />
        <Button icon={ShieldCheck} shortcut="v" onClick={() => verify.mutate(undefined)}>
          Verify
        </Button>
        <Button icon={Download} onClick={() => save.mutate({ ...filter, format: 'csv' })}>
          CSV
        </Button>
        <Button icon={Download} onClick={() => save.mutate({ ...filter, format: 'jsonl' })}>
          JSON Lines
        </Button>
      </div>
      {verify.data && (
        <div className="audit-check" role="status">
          <Notice tone={verify.data.ok ? 'good' : 'bad'}>
            {verify.data.message} {verify.data.head && <span className="mono small">{verify.data.head}</span>}
          </Notice>
        </div>
      )}
      <AuditLog {...filter} fill />
    </>
  );
}
