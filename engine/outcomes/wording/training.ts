import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';
import { fileText } from '../../text/decode.ts';
import { type LabelledText, train } from './classifier.ts';
import { unaccented } from './tokens.ts';

/** A file for each language, of model-labelled sentences under `# heading` lines. */
export const SENTENCES = join(import.meta.dirname, 'sentences');

/** For each speaker, the classes and the headings that teach them. The ordinary class comes first. */
export const CLASSES = {
  agent: {
    other: ['plain', 'reported'],
    failed: ['failed'],
    declined: ['declined'],
    mistake: ['mistake'],
    recovered: ['recovered'],
  },
  person: {
    other: ['request'],
    objection: ['complaint', 'fact', 'missing'],
    doubt: ['doubt'],
    retry: ['retry'],
    thanks: ['thanks'],
  },
};
export type WordingSource = keyof typeof CLASSES;

interface Sentence extends LabelledText {
  language: string;
  heading: string;
}

export function sectionsIn(path: string): { heading: string; lines: string[] }[] {
  return fileText(path)
    .split(/^# /m)
    .map((section) => {
      const [heading = '', ...lines] = section.trim().split(/\r?\n/);
      return { heading, lines };
    });
}

function sentencesBy(speaker: WordingSource): Sentence[] {
  const classes = Object.values(CLASSES[speaker]);
  return readdirSync(SENTENCES)
    .sort()
    .flatMap((file) =>
      sectionsIn(join(SENTENCES, file)).flatMap(({ heading, lines }) => {
        const label = classes.findIndex((headings) => headings.includes(heading));
        const language = basename(file, '.txt');
        return label < 0 ? [] : lines.map((text) => ({ text, label, language, heading }));
      }),
    );
}

/** Each sentence beside another of its language, from those that must not change its class. */
function joined(sentences: Sentence[], neutral: Sentence[], stride: number): LabelledText[] {
  const byLanguage = groupBy(neutral, ({ language }) => language);
  return sentences.map(({ text, label, language }, n) => {
    const others = byLanguage.get(language) ?? [];
    const other = others[(n * stride) % others.length]?.text ?? '';
    return { label, text: n % 2 ? `${text}, ${other}` : `${other} ${text}` };
  });
}

/** Real sentences run longer than ours, and people leave accents out. */
function variantsOf(speaker: WordingSource, sentences: Sentence[]): LabelledText[] {
  const ordinary = sentences.filter(({ label }) => label === 0);
  const longer = joined(ordinary, ordinary, 37);
  if (speaker === 'person')
    return [...longer, ...sentences.map(({ text, label }) => ({ label, text: unaccented(text) }))];
  const plain = sentences.filter(({ heading }) => heading === 'plain');
  return [...longer, ...joined(sentences, plain, 31)];
}

export function trainOn(speaker: WordingSource): Float32Array {
  const sentences = sentencesBy(speaker);
  return train([...sentences, ...variantsOf(speaker, sentences)], Object.keys(CLASSES[speaker]).length);
}
