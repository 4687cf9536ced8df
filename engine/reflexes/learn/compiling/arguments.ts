import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import type { TemplatePiece } from '../../../../shared/reflex/template.ts';
import { type Bindings, bind } from './bindings.ts';
import { joinCall } from './call-parts.ts';
import { freshName } from './counting.ts';
import type { Example, MaskedStep } from './example.ts';
import { explainValue, type ValueSource } from './explain.ts';
import { stepName } from './names.ts';

/** A place in a step where a value stands. */
export interface ArgumentHole {
  step: number;
  part: number;
  index: number;
  source: ValueSource;
}

export interface Explained {
  /** Those whose every value has its source; the odd one out is left behind. */
  examples: Example[];
  holes: ArgumentHole[];
  /** How many steps of the core are wholly explained. The model made up something in the next. */
  steps: number;
}

export interface Options {
  timeZone?: string | undefined;
  fewest: number;
  suggests: (value: string) => boolean;
}

export function argumentAt({ core }: Example, { step, part, index }: Omit<ArgumentHole, 'source'>): string {
  const move = core[step];
  const span = move?.holes[part]?.[index];
  return move?.parts[part]?.text.slice(span?.start, span?.end) ?? '';
}

/** Finds the source of each value, step by step, until one has none. */
export function explainArguments(all: Example[], { timeZone, fewest, suggests }: Options): Explained {
  const done: Explained = { examples: all, holes: [], steps: 0 };
  for (const [step, move] of (all[0]?.core ?? []).entries()) {
    let { examples } = done;
    const holes: ArgumentHole[] = [];
    for (const at of move.holes.flatMap((spans, part) => spans.map((_, index) => ({ step, part, index })))) {
      const found = explainValue(
        { examples, values: examples.map((example) => argumentAt(example, at)), step, timeZone },
        suggests,
      );
      examples = examples.filter((_, i) => found?.holds[i]);
      if (!found || examples.length < fewest) return done;
      holes.push({ ...at, source: found.source });
    }
    Object.assign(done, { examples, holes: [...done.holes, ...holes], steps: step + 1 });
  }
  return done;
}

function piecesOf(move: MaskedStep, part: number, nameAt: (index: number) => string | null): TemplatePiece[] {
  const text = move.parts[part]?.text ?? '';
  const pieces: TemplatePiece[] = [];
  let at = 0;
  for (const [index, { start, end }] of (move.holes[part] ?? []).entries()) {
    const name = nameAt(index);
    if (name === null) continue;
    pieces.push({ text: text.slice(at, start) }, { name });
    at = end;
  }
  return [...pieces, { text: text.slice(at) }].filter((piece) => 'name' in piece || piece.text !== '');
}

/** Writes the explained steps into `bindings`, in the words of the newest example. */
export function writeSteps(
  { examples, holes, steps }: Explained,
  slotOf: Map<ArgumentHole, string>,
  bindings: Bindings,
): void {
  for (const [step, move] of (examples.at(-1)?.core ?? []).slice(0, steps).entries()) {
    const nameAt = (part: number, index: number) => {
      const hole = holes.find((each) => each.step === step && each.part === part && each.index === index);
      if (!hole || hole.source.from === 'constant') return null;
      return hole.source.from === 'request' ? (slotOf.get(hole) ?? null) : bind(bindings, hole.source);
    };
    const args = joinCall(
      move,
      move.parts.map((_, part) => piecesOf(move, part, (index) => nameAt(part, index))),
    );
    const id = freshName(stepName(move), (name) => bindings.steps.some((each) => each.id === name));
    bindings.steps.push({ id, tool: move.call.tool, args } satisfies ReflexStep);
  }
}
