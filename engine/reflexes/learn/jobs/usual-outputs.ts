import type { OutputKind, UsualOutput } from '../../../../shared/contract/job-page.ts';
import { type Episode, INPUT_NAMES } from '../../../../shared/episode.ts';
import { commandOf, pathOf } from '../../../../shared/hermes/tools.ts';
import { SILENT_REPLY } from '../../../../shared/reflex/branches.ts';
import { templatePieces } from '../../../../shared/reflex/template.ts';
import { numberOf } from '../../program/checks/values.ts';
import { kindsOf } from '../branches/groups.ts';
import type { Observed } from '../branches/observed.ts';
import { extent } from '../branches/statistics.ts';
import { type RunRow, shapesOf, tableOf } from '../branches/table.ts';
import { observe } from './observing.ts';
import { stepsOf } from './steps.ts';

const MOST = { kinds: 5, ranges: 6, example: 1200 };

function rangesIn(rows: RunRow[]): OutputKind['ranges'] {
  return shapesOf(rows)
    .flatMap(({ line, columns }) => {
      const ranges = new Map(
        columns.flatMap((column) => {
          const { name, type } = column;
          if (type.type !== 'number') return [];
          const texts = rows.flatMap((row) => row.cells.get(column) ?? []);
          const { min, max } = extent(texts.map((text) => numberOf(text, type.decimal_comma)));
          return [[name, min < max ? `${min} to ${max}` : `${min}`] as const];
        }),
      );
      if (![...ranges.values()].some((range) => range.includes(' to '))) return [];
      return templatePieces(line)
        .map((piece) => ('name' in piece ? (ranges.get(piece.name) ?? '…') : piece.text))
        .join('');
    })
    .slice(0, MOST.ranges);
}

/** Sorts what one source gave by the shapes that a reflex's checks would use. `runs` are oldest first. */
function kindsOfOutput(
  runs: Observed[],
  source: string,
  timeZone?: string,
): Pick<UsualOutput, 'runs' | 'kinds'> {
  const giving = runs.filter(({ sources }) => source in sources);
  const kinds = kindsOf(tableOf(giving, { sources: [source], periodic: true, timeZone }))
    .slice(0, MOST.kinds)
    .map((rows): OutputKind => {
      const { id, at, sources } = (rows.at(-1) as RunRow).run;
      const { output = '', exit = null } = sources[source] ?? {};
      return {
        runs: rows.length,
        silent_runs: rows.filter(({ silent }) => silent).length,
        exit_code: exit,
        example: output.length > MOST.example ? `${output.slice(0, MOST.example)}…` : output,
        at: at.toISOString(),
        episode_id: id || null,
        ranges: rangesIn(rows),
      };
    });
  return { runs: giving.length, kinds };
}

/** What a job's script and usual steps gave in these runs, oldest first. */
export function usualOutputsOf(runs: Episode[], prompt: string, timeZone?: string): UsualOutput[] {
  if (runs.length === 0) return [];
  const working = runs.filter(({ steps }) => steps.length > 0);
  const usual = working.length > 0 ? stepsOf(working, prompt, timeZone) : { steps: [], clock: {} };
  const observed = runs.map((run) => observe(run, usual, timeZone));
  const inputs = new Set(runs.flatMap((run) => run.inputs.map(({ name }) => name)));
  return [
    ...[...inputs].map((id) => ({ id, source: INPUT_NAMES[id] ?? "another job's output", is_step: false })),
    ...usual.steps.map((step) => ({
      id: step.id,
      source: commandOf(step) ?? `${step.tool} ${pathOf(step) ?? ''}`.trim(),
      is_step: true,
    })),
  ]
    .map(({ id, ...named }) => ({ ...named, ...kindsOfOutput(observed, id, timeZone) }))
    .filter((output) => output.runs > 0);
}

/** The same for a job that is only a script. `output` is null where it was silent. */
export function scriptOutputOf(
  runs: { at: Date; output: string | null }[],
  timeZone?: string,
): UsualOutput[] {
  const observed = runs.map(({ at, output }): Observed => {
    const script = { output: output?.trim() ?? '', exit: null, whole: true };
    return {
      id: '',
      at,
      sources: { script },
      known: {},
      reply: output ?? SILENT_REPLY,
      acted: false,
      lean: true,
    };
  });
  const source = INPUT_NAMES.script ?? '';
  return runs.length > 0 ? [{ source, is_step: false, ...kindsOfOutput(observed, 'script', timeZone) }] : [];
}
