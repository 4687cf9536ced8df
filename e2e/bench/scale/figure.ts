/** One row of the report. */
export interface Figure {
  work: string;
  measured: string;
  baseline?: string;
  target?: string;
  met?: boolean;
}

export const ms = (value: number): string =>
  value >= 2000 ? `${(value / 1000).toFixed(1)} s` : `${value.toFixed(value < 10 ? 2 : 0)} ms`;

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Milliseconds by the clock, and of the whole process's processor time, which a busy machine distorts far less. */
export function clocked<T>(work: () => T): { result: T; time: number; cpu: number } {
  const [used, start] = [process.cpuUsage(), performance.now()];
  const result = work();
  const time = performance.now() - start;
  const { user, system } = process.cpuUsage(used);
  return { result, time, cpu: (user + system) / 1000 };
}

export async function repeated<T>(times: number, work: (run: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let run = 0; run < times; run++) results.push(await work(run));
  return results;
}

export function row({ work, measured, baseline = '', target = '', met }: Figure): string {
  return `| ${[work, measured, baseline, target, met === undefined ? '' : met ? 'met' : 'MISSED'].join(' | ')} |`;
}

const MOST_MEMORY = 600e6;

export const peakMemory = (of: string, bytes: number): Figure => ({
  work: `peak memory, ${of}`,
  measured: megabytes(bytes),
  target: megabytes(MOST_MEMORY),
  met: bytes <= MOST_MEMORY,
});
