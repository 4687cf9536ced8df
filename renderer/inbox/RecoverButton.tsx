import { useMutation } from '@tanstack/react-query';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';

/** Proposes a SKILL.md that only a transcript holds, and opens the proposal. */
export function RecoverButton({ skill, textHash }: { skill: string; textHash?: string }): ReactNode {
  const recover = useMutation(
    api.inbox.recover.mutationOptions({ onSuccess: ({ id }) => navigate(links.proposal(id)) }),
  );
  return (
    <Button
      icon={History}
      disabled={recover.isPending}
      onClick={() => recover.mutate({ skill, text_hash: textHash })}
    >
      Bring back
    </Button>
  );
}
