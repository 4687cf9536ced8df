import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';

/** Opens a skill, `reflex:NAME` or a memory file in the inbox's editor, as a proposal of the operator's own. */
export function EditButton({ subject }: { subject: string }): ReactNode {
  const start = useMutation(
    api.inbox.startEdit.mutationOptions({ onSuccess: ({ id }) => navigate(`${links.proposal(id)}?edit`) }),
  );
  return (
    <Button icon={Pencil} disabled={start.isPending} onClick={() => start.mutate({ subject })}>
      Edit
    </Button>
  );
}
