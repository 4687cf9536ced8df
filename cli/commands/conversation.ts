import type { ConversationTurn } from '../../shared/contract/episodes.ts';
import { NO_REPLY, outageInWords, stepsInWords, stretchesOf } from '../../shared/conversation.ts';
import { outcomeWord } from '../../shared/outcome.ts';

function turnText(turn: ConversationTurn): string {
  const { id, at, outcome, undone, request, reply, ending, branches } = turn;
  const when = `${at.slice(0, 16).replace('T', ' ')} UTC`;
  const facts = [id, when, outcome && outcomeWord(outcome), undone && 'undone', stepsInWords(turn)];
  return [
    facts.filter(Boolean).join('  '),
    request.replace(/^/gm, '  > '),
    (reply || `(${NO_REPLY[ending]})`).replace(/^/gm, '  '),
    ...branches.map((branch) => `A branch goes on from here: ${branch}`),
  ].join('\n');
}

/** A conversation as it is printed, oldest turn first. */
export function conversationText(turns: ConversationTurn[]): string {
  return stretchesOf(turns)
    .flatMap((stretch) => {
      const texts = stretch.turns.map(turnText);
      return stretch.outage
        ? [`-- ${outageInWords(stretch)} --`, ...texts, '-- End of the outage --']
        : texts;
    })
    .join('\n\n');
}
