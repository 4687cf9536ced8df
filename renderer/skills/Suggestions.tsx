import { useMutation } from '@tanstack/react-query';
import { FileCode, type LucideIcon, Wrench, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Suggestion } from '../../shared/record.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { StartButton } from '../evaluation/StartButton.tsx';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';
import { Rows } from '../ui/Rows.tsx';

const KINDS: Record<Suggestion['kind'], { title: string; icon: LucideIcon }> = {
  patch_skill: { title: 'Patch the skill', icon: Wrench },
  deterministic_helper: { title: 'Deterministic helper', icon: Zap },
  script_backed_skill: { title: 'Script-backed skill', icon: FileCode },
};

export const openProposal = ({ proposal_id }: { proposal_id: string }): void =>
  navigate(links.proposal(proposal_id));

export function SuggestionButton({
  suggestion: { id, action, skill, improve },
}: {
  suggestion: Suggestion;
}): ReactNode {
  const act = useMutation(api.confidence.actOn.mutationOptions({ onSuccess: openProposal }));
  if (improve) return <StartButton skill={skill} task={{ kind: 'improve', skill, mode: improve }} />;
  return (
    <Button disabled={act.isPending} onClick={() => act.mutate({ suggestion: id })}>
      {action}
    </Button>
  );
}

function SuggestionRow({ suggestion }: { suggestion: Suggestion }): ReactNode {
  const { kind, message, episodes } = suggestion;
  const { title, icon: Icon } = KINDS[kind];
  return (
    <>
      <Icon aria-hidden className="muted" />
      <div className="grow">
        <div>{message}</div>
        <div className="small muted">
          {title} ·{' '}
          <Link href={links.episodes({ ids: episodes })} className="evidence-link">
            {plural(episodes.length, 'episode')}
          </Link>
        </div>
      </div>
      <SuggestionButton suggestion={suggestion} />
    </>
  );
}

export function Suggestions({ suggestions }: { suggestions: Suggestion[] }): ReactNode {
  if (suggestions.length === 0) return null;
  return (
    <Section title="Suggestions" hint="Each opens a proposal; nothing changes until you approve it.">
      <Rows items={suggestions} itemKey={(suggestion) => suggestion.id} most={4}>
        {(suggestion) => <SuggestionRow suggestion={suggestion} />}
      </Rows>
    </Section>
  );
}
