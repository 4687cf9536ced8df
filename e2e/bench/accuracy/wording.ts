import { join } from 'node:path';
import { reactionIn } from '../../../engine/outcomes/wording/reaction.ts';
import { readReply } from '../../../engine/outcomes/wording/reply.ts';
import { sectionsIn } from '../../../engine/outcomes/wording/training.ts';
import { dataSets, readJsonLines } from './data.ts';
import { type Figure, type Section, share } from './section.ts';

const objects = (text: string): boolean => reactionIn(text).objection.chance >= 0.55;

/** The heading to find, those that it must be told from, and the reader. */
const READERS: [string, string[], (text: string) => boolean][] = [
  ['failed', ['reported', 'plain'], (text) => readReply(text).failed.chance >= 0.55],
  ['complaint', ['request', 'thanks'], objects],
  ['thanks', ['request', 'complaint'], (text) => reactionIn(text).thanks.chance >= 0.75],
];

export const wording: Section = {
  title: 'Wording, on sentences that the classifiers were not trained on',
  run({ data, miss }) {
    const sections = sectionsIn(join(import.meta.dirname, 'held-out-sentences.txt'));
    const under = (headings: string[]): string[] =>
      sections.flatMap(({ heading, lines }) => (headings.includes(heading) ? lines : []));
    const heldOut = READERS.flatMap(([heading, others, finds]): Figure[] => {
      const [wanted, rest] = [under([heading]), under(others)];
      for (const text of wanted) if (!finds(text)) miss(`${heading} missed: ${text}`);
      for (const text of rest.filter(finds)) miss(`not ${heading}: ${text}`);
      return [
        share(`${heading}: found`, wanted.filter(finds).length, wanted.length),
        share(`${heading}: false alarms`, rest.filter(finds).length, rest.length),
      ];
    });
    const requests = dataSets(data, 'req-')
      .filter(({ name }) => name.endsWith('-test'))
      .map(({ name, path }) => {
        const texts = readJsonLines<{ text: string }>(path).map(({ text }) => text);
        return share(`${name}: requests read as objections`, texts.filter(objects).length, texts.length);
      });
    return [...heldOut, ...requests];
  },
};
