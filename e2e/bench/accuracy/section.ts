import type { Client } from '../../../engine/api/client.ts';
import type { Desk } from '../../../engine/store/desk.ts';
import type { Truth } from './truth.ts';

/** A scratch copy of a recorded home, already indexed. */
export interface IndexedHome {
  name: string;
  desk: Desk;
  api: Client;
  work: string;
  truth: Truth;
}

export interface Inputs {
  homes: IndexedHome[];
  /** The folder of public data sets, if one was given. */
  data: string | undefined;
  /** For generated histories. */
  seeds: number[];
  /** Reports a case that was got wrong; shown with `--misses`. */
  miss: (line: string) => void;
}

export interface Figure {
  name: string;
  value: string;
  target?: string;
  met?: boolean;
}

export interface Section {
  title: string;
  /** No figures means that its input was not given. */
  run(inputs: Inputs): Figure[] | Promise<Figure[]>;
}

/** "97.5% (39/40)", against a least share if there is a target. */
export function share(name: string, part: number, whole: number, least?: number): Figure {
  if (whole === 0) return { name, value: 'no cases' };
  const value = `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;
  return least === undefined
    ? { name, value }
    : { name, value, target: `≥ ${least * 100}%`, met: part / whole >= least };
}
