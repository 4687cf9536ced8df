import type { Episode } from '../../../../shared/episode.ts';
import type { Explained, ArgumentHole } from './arguments.ts';
import type { CallPart } from './call-parts.ts';
import type { MaskedStep } from './example.ts';
import { placesOf, type TextSpan, saidIn } from './mentions.ts';

/** A stretch of a step's argument that was the same in every run. */
export interface Constant {
  step: number;
  move: MaskedStep;
  part: CallPart;
  text: string;
  /** Where it begins in the part. */
  start: number;
}

/** What lies between the spans. */
export function stretchesBetween(text: string, spans: TextSpan[]): TextSpan[] {
  return [...spans, { start: text.length, end: text.length }]
    .map(({ start }, i) => ({ start: spans[i - 1]?.end ?? 0, end: start }))
    .filter(({ start, end }) => end > start);
}

/** The newest run's arguments, without the holes that `fills` says the reflex fills. */
export function constantsOf(
  { examples, holes }: Explained,
  fills: (hole: ArgumentHole) => boolean,
): Constant[] {
  return (examples.at(-1)?.core ?? []).flatMap((move, step) =>
    move.parts.flatMap((part, at) => {
      const filled = (move.holes[at] ?? []).filter((_, index) =>
        holes.some((hole) => hole.step === step && hole.part === at && hole.index === index && fills(hole)),
      );
      return stretchesBetween(part.text, filled).map(({ start, end }) => ({
        step,
        move,
        part,
        start,
        text: part.text.slice(start, end),
      }));
    }),
  );
}

/** Whether the request spells a value out, apart from the values of its slots. "Yesterday" spells out no date. */
export function isSpelledOut(episode: Episode, value: string, slotValues: string[] = []): boolean {
  const { request } = episode;
  const inSlots = slotValues.flatMap((each) => saidIn(episode, each));
  const places = [
    ...placesOf(request.toLowerCase(), value.toLowerCase()),
    ...saidIn(episode, value).filter(({ start, end }) => /\d/.test(request.slice(start, end))),
  ];
  return places.some(({ start, end }) => inSlots.every((slot) => end <= slot.start || slot.end <= start));
}
