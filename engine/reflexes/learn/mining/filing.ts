import type { Episode } from '../../../../shared/episode.ts';
import { saidIn } from '../compiling/mentions.ts';
import { firstActOf, type TraceStep, traceOf } from '../compiling/trace.ts';

/** Where an episode is kept among its person's others. Only episodes in one place are ever compared. */
export interface Filing {
  /** The program or tool of the step that best says what the episode was for. */
  head: string;
  /** That program's first argument, if it could be a subcommand. */
  lead: string;
  /** The request has that word too, so it may as well be a value. */
  leadSaid: boolean;
}

function mainLookOf(episode: Episode): TraceStep | undefined {
  const { moves, errors } = traceOf(episode);
  const usesRequest = ({ parts }: TraceStep) =>
    parts.some(
      ({ text }) =>
        text.length < 200 &&
        /[\d\p{Lu}./@]/u.test(text) &&
        text.length > 1 &&
        saidIn(episode, text).length > 0,
    );
  return (
    moves.find((move) => move.role === 'read' && usesRequest(move)) ??
    moves.findLast(({ role }) => role === 'read') ??
    moves.find(usesRequest) ??
    moves.at(-1) ??
    errors[0]
  );
}

export function filingOf(episode: Episode): Filing | null {
  const main = firstActOf(episode) ?? mainLookOf(episode);
  if (!main) return null;
  const lead = main.parts.find(({ leads, text }) => leads && /^[a-z][a-z_-]{0,40}$/.test(text))?.text ?? '';
  return { head: main.head.slice(0, 200), lead, leadSaid: lead !== '' && saidIn(episode, lead).length > 0 };
}
