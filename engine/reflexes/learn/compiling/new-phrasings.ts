import { isSeq, parseDocument } from 'yaml';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { parseReflex } from '../../program/file/parse.ts';
import { qualifiersIn } from '../../match/lexicon.ts';
import { phrasingKey } from '../../match/template.ts';
import { splitCall } from './call-parts.ts';

/** The slots in the order in which the steps first use them, with the program that each goes to. */
function slotUses({ steps, slots }: ReflexFile): [name: string, head: string][] {
  const uses = steps.flatMap((step) =>
    [...JSON.stringify(step.args).matchAll(/\{\{([\w-]+)\}\}/g)].map(
      ([, name = '']) => [name, splitCall(step).head] as [string, string],
    ),
  );
  return uses.filter(([name], i) => name in slots && uses.findIndex(([other]) => other === name) === i);
}

const answersItself = (file: ReflexFile): boolean => branchesOf(file).some(({ answer }) => answer !== MODEL);

/**
 * The approved file with the phrasings that its candidate has learned since, or null if there are none.
 * The operator's edits and comments stay, and so do their names for the slots.
 */
export function withNewPhrasings(
  approvedYaml: string,
  candidateYaml: string,
  declined: string[] = [],
): string | null {
  const [approved, candidate] = [parseReflex(approvedYaml), parseReflex(candidateYaml)];
  if (!approved.ok || !candidate.ok) return null;
  const [theirs, ours] = [slotUses(approved.file), slotUses(candidate.file)];
  const sameNames = theirs.every(([name]) => name in candidate.file.slots);
  if (theirs.length !== ours.length || (!sameNames && theirs.some(([, head], i) => head !== ours[i]?.[1])))
    return null;
  const renamed = (name: string) =>
    sameNames ? name : (theirs[ours.findIndex(([each]) => each === name)]?.[0] ?? name);
  const known = new Set(approved.file.when.requests.map(phrasingKey));
  // A fixed answer would end the turn before "…and tell me why" was seen to.
  const endsEarly = answersItself(approved.file) && !answersItself(candidate.file);
  const asksForMore = (request: string) =>
    qualifiersIn(request).some(({ turn }) => turn === 'condition' || turn === 'second_task');
  const added = candidate.file.when.requests
    .filter((request) => !declined.some((each) => phrasingKey(each) === phrasingKey(request)))
    .filter((request) => !(endsEarly && asksForMore(request)))
    .map((request) => request.replace(/\{\{([\w-]+)\}\}/g, (_, name: string) => `{{${renamed(name)}}}`))
    .filter((request) => !known.has(phrasingKey(request)));
  const document = parseDocument(approvedYaml);
  const requests = document.getIn(['when', 'requests']);
  if (added.length === 0 || !isSeq(requests)) return null;
  for (const request of added) requests.add(document.createNode(request));
  const text = document.toString({ lineWidth: 0 });
  return parseReflex(text).ok ? text : null;
}
