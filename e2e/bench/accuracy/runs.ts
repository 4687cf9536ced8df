import { keptStep } from '../../../engine/episodes/kept-text.ts';
import { toolResultOf } from '../../../engine/hermes/tool-results.ts';
import type { Episode, Step } from '../../../shared/episode.ts';
import { episode } from '../../support/episode.ts';

export interface Message {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[] | null;
}

export interface Run {
  source?: string;
  label: 'success' | 'failure';
  messages: Message[];
}

function argumentsOf(text: string): Step['args'] {
  try {
    return { ...(JSON.parse(text) as Step['args']) };
  } catch {
    return {};
  }
}

/** A run as the desk would keep it: an episode for each user message, a minute apart. */
export function episodesOf({ messages, source }: Run): Episode[] {
  const episodes: Episode[] = [];
  for (const { role, content, tool_calls, tool_call_id } of messages) {
    const current = episodes.at(-1);
    if (role === 'user') {
      const at = new Date(episodes.length * 60_000).toISOString();
      episodes.push(
        episode(content ?? '', [], {
          at,
          kind: source === 'cron' ? 'cron' : 'turn',
          reply: null,
          ending: 'no_reply',
        }),
      );
    } else if (current && role === 'tool') {
      const step = current.steps.findLast(({ call_id }) => call_id === tool_call_id);
      if (step) Object.assign(step, keptStep({ ...step, result: toolResultOf(content ?? '') }, false));
    } else if (current && tool_calls?.length) {
      const round = (current.steps.at(-1)?.round ?? -1) + 1;
      for (const { id, function: called } of tool_calls) {
        const args = argumentsOf(called.arguments);
        current.steps.push({
          call_id: id,
          tool: called.name,
          args,
          exact: true,
          round,
          said: content ?? '',
          result: null,
          duration_ms: null,
        });
      }
    } else if (current && role === 'assistant') Object.assign(current, { reply: content, ending: 'replied' });
  }
  return episodes;
}
