import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { links } from '../../shared/links.ts';
import type { Finding } from '../../shared/proposal.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import type { FilePosition } from './FilesView.tsx';

const NAMES: [Finding['check'], string][] = [
  ['format', 'format'],
  ['secrets', 'secrets'],
  ['commands', 'dangerous commands'],
  ['hidden', 'hidden characters'],
  ['duplicates', 'near-duplicates'],
  ['protected', 'protected sections'],
  ['needed', 'skills that jobs need'],
  ['links', 'links to support files'],
];
const OF_SKILLS: Finding['check'][] = ['protected', 'needed', 'links'];

function FindingRow({
  finding,
  id,
  onPlace,
}: {
  finding: Finding;
  id: string;
  onPlace: (place: FilePosition) => void;
}): ReactNode {
  const { blocks, detail, path, line, similar_to } = finding;
  const merge = useMutation(
    api.inbox.mergeInto.mutationOptions({ onSuccess: (merged) => navigate(links.proposal(merged.id)) }),
  );
  return (
    <li className="inbox-check">
      {blocks ? (
        <CircleAlert className="bad" aria-label="Blocks approval" />
      ) : (
        <TriangleAlert className="warn" aria-label="Needs a look" />
      )}
      <div className="grow">
        {detail}{' '}
        {path && (
          <button type="button" className="link-button mono" onClick={() => onPlace({ path, line })}>
            {path}
            {line && `:${line}`}
          </button>
        )}
      </div>
      {similar_to && (
        <Button
          aria-label={`Merge into ${similar_to.name}`}
          disabled={merge.isPending}
          onClick={() => merge.mutate({ id, skill: similar_to.id })}
        >
          Merge
        </Button>
      )}
    </li>
  );
}

export function FindingList({
  review,
  dirty,
  onPlace,
}: {
  review: Review;
  dirty: boolean;
  onPlace: (place: FilePosition) => void;
}): ReactNode {
  const { id, kind } = review.proposal;
  const duplicates = useQuery(
    api.inbox.duplicates.queryOptions({ input: { id }, enabled: kind === 'skill' }),
  );
  const findings = [...review.findings, ...(duplicates.data ?? [])];
  const ran = NAMES.filter(([check]) =>
    check === 'duplicates' ? duplicates.isSuccess : !OF_SKILLS.includes(check) || kind === 'skill',
  );
  const clear = ran.filter(
    ([check]) =>
      !findings.some((one) => one.check === check || (check === 'format' && one.check === 'reflex')),
  );
  return (
    <ul className="plain-list stack">
      {findings.map((finding) => (
        <FindingRow key={JSON.stringify(finding)} finding={finding} id={id} onPlace={onPlace} />
      ))}
      {clear.length > 0 && (
        <li className="inbox-check muted">
          <CircleCheck className="good" aria-hidden />
          <span className="grow">
            Passed: {clear.map(([, name]) => name).join(', ')}.
            {dirty && ' Your edits are checked when you save them.'}
          </span>
        </li>
      )}
    </ul>
  );
}
