import { Document, isCollection, isMap, isSeq } from 'yaml';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';

const ONE_LINE = 80;

const unlessEmpty = (value: object | undefined): object | undefined =>
  value && Object.keys(value).length > 0 ? value : undefined;

function keepOnOneLine(node: unknown): void {
  if (isCollection(node) && JSON.stringify(node).length <= ONE_LINE) node.flow = true;
}

function valuesOf(node: unknown): unknown[] {
  return isMap(node) ? node.items.map((item) => item.value) : [];
}

/** The file as a person would lay it out. Equal reflexes print as equal bytes. */
export function printReflex({
  format,
  name,
  description,
  when,
  slots,
  clock,
  steps,
  answer,
}: ReflexFile): string {
  const document = new Document(
    {
      format,
      name,
      description,
      when: { requests: when.requests, scope: when.scope },
      slots: unlessEmpty(slots),
      clock: unlessEmpty(clock),
      steps: steps.map(({ id, tool, args, capture, expect, confirm }) => ({
        id,
        tool,
        args,
        capture: unlessEmpty(capture),
        expect: unlessEmpty(expect),
        confirm,
      })),
      answer,
    },
    { aliasDuplicateObjects: false },
  );
  const stepNodes = document.get('steps');
  const ofSteps = (isSeq(stepNodes) ? stepNodes.items : [])
    .filter((step) => isMap(step))
    .flatMap((step) => [step.get('expect'), ...valuesOf(step.get('capture'))]);
  [...valuesOf(document.get('slots')), ...valuesOf(document.get('clock')), ...ofSteps].forEach(keepOnOneLine);
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}
