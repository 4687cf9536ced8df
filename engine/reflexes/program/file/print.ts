import { Document, isCollection, isMap, isSeq, type YAMLMap } from 'yaml';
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

function mapsIn(node: unknown): YAMLMap[] {
  return isSeq(node) ? node.items.filter((item) => isMap(item)) : [];
}

/** Each shape and each value has a line of its own. */
function layOutChecks(node: unknown): void {
  if (!isMap(node) || !node.has('shapes')) return keepOnOneLine(node);
  for (const each of [node.get('lines'), ...mapsIn(node.get('shapes')), ...valuesOf(node.get('values'))]) {
    if (isCollection(each)) each.flow = true;
  }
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
  branches,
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
      branches: branches?.map((branch) => ({
        name: branch.name,
        run: branch.run,
        when: unlessEmpty(branch.when),
        repeats: branch.repeats,
        answer: branch.answer,
        or: branch.or,
      })),
      answer: branches ? undefined : answer,
    },
    { aliasDuplicateObjects: false },
  );
  const stepNodes = mapsIn(document.get('steps'));
  const branchNodes = mapsIn(document.get('branches'));
  [
    ...valuesOf(document.get('slots')),
    ...valuesOf(document.get('clock')),
    ...stepNodes.flatMap((step) => valuesOf(step.get('capture'))),
    ...branchNodes.map((branch) => branch.get('run')),
  ].forEach(keepOnOneLine);
  [
    ...stepNodes.map((step) => step.get('expect')),
    ...branchNodes.flatMap((branch) => valuesOf(branch.get('when'))),
  ].forEach(layOutChecks);
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}
