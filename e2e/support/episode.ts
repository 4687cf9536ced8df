import type { Episode, Step } from '../../shared/episode.ts';

let count = 0;

/** Test files share a process, and an episode's id and time must not depend on which ran before. */
export function restartCount(): void {
  count = 0;
}

export function call(tool: string, args: Step['args'], fields: Record<string, unknown> = {}): Step {
  const result = { fields, text: '', exact: true };
  return { call_id: `call_${++count}`, tool, args, exact: true, round: 0, said: '', result, duration_ms: 20 };
}

export function sh(command: string, output = '', exit_code = 0): Step {
  return call('terminal', { command }, { output, exit_code, error: null });
}

/** An episode of the owner's on the command line, an hour after the one built before it. */
export function episode(request: string, steps: Step[] = [], rest: Partial<Episode> = {}): Episode {
  const n = ++count;
  return {
    id: `episode_${n}`,
    session_id: `session_${n}`,
    message_id: n,
    position: 0,
    kind: 'turn',
    at: new Date(Date.UTC(2026, 0, 1, n)).toISOString(),
    duration_ms: 4000,
    platform: 'cli',
    sender: null,
    shared_chat: false,
    cron_job: null,
    cwd: '/home/op/work',
    model: 'mock-model',
    request,
    request_exact: true,
    inputs: [],
    notices: [],
    unknown_shape: null,
    skills: [],
    steps: steps.map((step, round) => ({ ...step, round })),
    reply: 'Done.',
    ending: 'replied',
    undone: false,
    retried: false,
    by_reflex: false,
    api_calls: steps.length + 1,
    tokens: 1000,
    cost_usd: null,
    usage_exact: false,
    ...rest,
  };
}
