import type { ReactNode } from 'react';
import type { LibrarySummary } from '../../shared/library.ts';
import { percent, plural } from '../../shared/words.ts';
import { count } from '../ui/format.tsx';

export function PromptCost({ library }: { library: LibrarySummary }): ReactNode {
  const { prompt_tokens, unused, unused_prompt_tokens, unused_tokens_per_month: monthly } = library;
  return (
    <span className="grow muted" title="Hermes lists each skill’s name and description in its system prompt.">
      Skills add <strong>≈{count(prompt_tokens)} tokens</strong> to every prompt.
      {unused_prompt_tokens > 0 && (
        <>
          {' '}
          <strong>{percent(unused_prompt_tokens / prompt_tokens)}</strong> of that is for{' '}
          {plural(unused, 'unused skill')}
          {monthly > 0 && `: up to ${count(monthly)} tokens in the last 30 days`}.
        </>
      )}
    </span>
  );
}
