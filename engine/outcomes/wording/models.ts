import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '../../install.ts';
import { classify } from './classifier.ts';
import { CLASSES, SENTENCES, type WordingSource, trainOn } from './training.ts';

export type Chances<S extends WordingSource> = Record<keyof (typeof CLASSES)[S], number>;

const fileOf = (folder: string, speaker: string): string => join(folder, `${speaker}.f32`);

/** The build trains the classifiers, and ships their weights without the sentences. */
export function writeModels(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const speaker of Object.keys(CLASSES) as WordingSource[])
    writeFileSync(fileOf(folder, speaker), trainOn(speaker));
}

/** Run from source, the desk trains on first use, so that the weights are never behind the sentences. */
function load(speaker: WordingSource): Float32Array {
  if (existsSync(SENTENCES)) return trainOn(speaker);
  return new Float32Array(new Uint8Array(readFileSync(fileOf(installed.wording, speaker))).buffer);
}

const loaded: Partial<Record<WordingSource, Float32Array>> = {};

export function chancesOf<S extends WordingSource>(speaker: S, sentence: string): Chances<S> {
  const chances = classify((loaded[speaker] ??= load(speaker)), sentence);
  const named: Record<string, number | undefined> = {};
  for (const [label, name] of Object.keys(CLASSES[speaker]).entries()) named[name] = chances[label];
  return named as Chances<S>;
}
