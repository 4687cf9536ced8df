import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isMapping } from '../../../hermes/yaml.ts';

function holds(document: Document, node: unknown, value: unknown): boolean {
  return isDeepStrictEqual(isNode(node) ? node.toJS(document) : node, value);
}

function updateMap(document: Document, map: YAMLMap, value: Record<string, unknown>): void {
  const present = map.toJS(document) as Record<string, unknown>;
  for (const key of Object.keys(present)) if (!Object.hasOwn(value, key)) map.delete(key);
  for (const [key, each] of Object.entries(value)) {
    const pair = map.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
    if (pair) pair.value = updated(document, pair.value, each);
    else if (!isDeepStrictEqual(present[key], each))
      map.add(document.createPair(key, updated(document, null, each)));
  }
}

/** Items that are added or taken away leave the others with their own comments. */
function updateList(document: Document, { items }: YAMLSeq, value: unknown[]): void {
  for (const [index, each] of value.entries()) {
    const spare = items.length - value.length;
    const found = items.slice(index, index + spare + 1).findIndex((item) => holds(document, item, each));
    if (found > 0) items.splice(index, found);
    items[index] = updated(document, items[index], each);
  }
  items.length = value.length;
}

function updated(document: Document, node: unknown, value: unknown): unknown {
  if (holds(document, node, value)) return node;
  if (isMap(node) && isMapping(value)) updateMap(document, node, value);
  else if (isSeq(node) && Array.isArray(value)) updateList(document, node, value);
  else {
    const made = document.createNode(value);
    if (isCollection(made)) made.flow = true;
    if (isScalar(made) && isScalar(node) && typeof node.value === typeof value) made.type = node.type;
    return isNode(node)
      ? Object.assign(made, {
          comment: node.comment,
          commentBefore: node.commentBefore,
          spaceBefore: node.spaceBefore,
          anchor: 'anchor' in node ? node.anchor : undefined,
        })
      : made;
  }
  return node;
}

/** YAML text after `change` has altered its data. What it leaves alone keeps its comments, order and style. */
export function rewritten<Data>(text: string, change: (data: Data) => void): string {
  const document: Document = parseDocument(text, { merge: true });
  // Through JSON, so that an alias is a copy of its own, and `undefined` takes a key away.
  const data = JSON.parse(JSON.stringify(document.toJS())) as Data;
  change(data);
  updated(document, document.contents, JSON.parse(JSON.stringify(data)));
  return document.toString({ lineWidth: 0 });
}
