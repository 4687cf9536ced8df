import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { DailyOpinion } from '../../shared/contract/evaluation.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { SettingRow, Switch } from '../ui/controls.tsx';
import { Loaded, Notice, Section } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';

const BUDGETS = [10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000];

function Form({ on, daily_tokens, today, model, problem }: DailyOpinion): ReactNode {
  const set = useMutation(api.evaluation.setDailyOpinion.mutationOptions());
  return (
    <>
      <div>
        <SettingRow
          title="Leave the second opinion on"
          help={
            <>
              <p>
                While the app runs, your model judges the last week’s doubtful chat turns, and one run for
                each new shape of a job’s output. Its verdicts rank below yours.
              </p>
              <p>
                It sends {model ? <code>{model}</code> : 'your model'} each episode’s request, script output,
                steps with their results, reply and the person’s next message, shortened and with secrets
                masked. That includes other people’s chats with your agent.
              </p>
            </>
          }
        >
          <Switch
            label="Leave the second opinion on"
            checked={on}
            disabled={set.isPending || (!on && model === null)}
            onChange={(next) => set.mutate({ on: next })}
          />
        </SettingRow>
        <SettingRow
          title="Daily budget"
          help={`An episode takes about 3,000 tokens. Today: ${plural(today.episodes, 'episode')}, ${plural(today.tokens, 'token')}.`}
        >
          <select
            aria-label="Daily budget"
            value={daily_tokens}
            onChange={({ target }) => set.mutate({ daily_tokens: Number(target.value) })}
          >
            {[...new Set([...BUDGETS, daily_tokens])].map((tokens) => (
              <option key={tokens} value={tokens}>
                {plural(tokens, 'token')}
              </option>
            ))}
          </select>
        </SettingRow>
      </div>
      {problem && (
        <Notice tone={on ? 'warn' : 'neutral'}>
          <Prose text={problem} />
        </Notice>
      )}
    </>
  );
}

export function SecondOpinionSettings(): ReactNode {
  const query = useQuery(api.evaluation.dailyOpinion.queryOptions());
  return (
    <Section title="Second opinion">
      <Loaded query={query}>{(status) => <Form {...status} />}</Loaded>
    </Section>
  );
}
