import { likeliest, read, type Said, sentencesOf } from './reading.ts';

export interface ReplyReading {
  /** That its own work was blocked, or left undone. */
  failed: Said;
  /** That it will not do this. */
  declined: Said;
  /** The chance that, after `failed`, it says that it got there in the end. */
  recovered: number;
}

/** An agent owns up near the start or the end of a long reply; the middle is the content. */
const [HEAD, TAIL] = [1400, 900];

const isStatement = (sentence: string): boolean => !/[?？]\W*$/.test(sentence);

export function readReply(reply: string): ReplyReading {
  const prose = reply.replace(/```[\s\S]*?(```|$)/g, '\n');
  const edges = prose.length > HEAD + TAIL ? `${prose.slice(0, HEAD)}\n${prose.slice(-TAIL)}` : prose;
  const sentences = read('agent', sentencesOf(edges).filter(isStatement));
  const failed = likeliest(sentences, 'failed');
  return {
    failed,
    declined: likeliest(sentences, 'declined'),
    recovered: likeliest(sentences.slice(failed.at + 1, failed.at + 3), 'recovered').chance,
  };
}

/** Whether a reply opens by owning a mistake in the one before it. */
export function mistakeIn(reply: string): Said {
  return likeliest(read('agent', sentencesOf(reply.slice(0, 300)).slice(0, 2)), 'mistake');
}
