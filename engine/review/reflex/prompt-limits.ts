import type { PromptLimit } from '../../../shared/contract/reflexes.ts';
import { type Checks, countedShape, type NumberCheck } from '../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { placedChecks } from '../../reflexes/program/file/checks-at.ts';

interface Figure {
  value: number;
  unit: string;
  quote: string;
}

/** A number on its own: no part of a name, a path, a time, a date or a list's numbering. */
const FIGURE =
  /(?<![\p{Script=Latin}\d_./:#,-])(?!(?<=^ *)\d+[.)] )-?\d+(?:,\d{3})*(?:[.,]\d+)?(?![\d_/]|[.,:-]\d)/gmu;
const QUOTED_CHARACTERS = 36;

const unitIn = (after: string): string => /^ ?([%°]|\p{L}+)/u.exec(after)?.[1]?.toLowerCase() ?? '';

function figuresIn(prompt: string): Figure[] {
  return [...prompt.matchAll(FIGURE)].map(({ 0: text, index }) => {
    const [before, after] = [prompt.slice(0, index), prompt.slice(index + text.length)];
    const lead = before.split(/\n|[.!?;] /).at(-1) ?? '';
    const tail = after.split(/\n|[.!?;](?: |$)/)[0] ?? '';
    const quote = [
      lead.length > QUOTED_CHARACTERS ? `…${lead.slice(-QUOTED_CHARACTERS).replace(/^\S* /, '')}` : lead,
      text,
      tail.length > QUOTED_CHARACTERS ? `${tail.slice(0, QUOTED_CHARACTERS).replace(/ \S*$/, '')}…` : tail,
    ];
    const value = Number(text.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.'));
    return { value, unit: unitIn(after), quote: quote.join('').trim() };
  });
}

function unitOf({ shapes = [] }: Checks, name: string): string {
  const [, after = ''] =
    shapes.map((shape) => countedShape(shape).line.split(`{{${name}}}`)).find((parts) => parts.length > 1) ??
    [];
  return unitIn(after);
}

/** Near is within the range's own width of it, or half its size where it is narrow. */
function limitFrom(
  figure: number,
  { min, max }: NumberCheck,
): Pick<PromptLimit, 'end' | 'limit'> | undefined {
  if (min === undefined || max === undefined) return undefined;
  const reach = Math.max(max - min, Math.abs(max) / 2, Math.abs(min) / 2);
  if (figure < min - reach || figure > max + reach) return undefined;
  const decimals = Math.max(...[min, max, figure].map((each) => String(each).split('.')[1]?.length ?? 0));
  const end = figure >= (min + max) / 2 ? 'max' : 'min';
  const limit = Number((figure + (end === 'max' ? -1 : 1) / 10 ** decimals).toFixed(Math.min(decimals, 20)));
  const isSettled = limit === (end === 'max' ? max : min);
  return isSettled || (end === 'max' ? limit < min : limit > max) ? undefined : { end, limit };
}

/** The figures of a job's prompt that lie near a number's range. One that shares a unit with some numbers is offered for those alone. */
export function promptLimits(file: ReflexFile): PromptLimit[] {
  if (file.when.scope.cron_job === undefined) return [];
  const numbers = placedChecks(file).flatMap(({ at, checks }) =>
    Object.entries(checks.values ?? {}).flatMap(([value, check]) =>
      check.type === 'number' ? [{ at, value, check, unit: unitOf(checks, value) }] : [],
    ),
  );
  const offers = figuresIn(file.when.requests.join('\n')).flatMap((figure) => {
    const alike = numbers.filter(({ unit }) => unit !== '' && unit === figure.unit);
    return (alike.length > 0 ? alike : numbers).flatMap(({ at, value, check }) => {
      const limit = limitFrom(figure.value, check);
      return limit ? [{ at, value, quote: figure.quote, ...limit }] : [];
    });
  });
  return [
    ...new Map(offers.map((each) => [JSON.stringify([each.at, each.value, each.limit]), each])).values(),
  ];
}
