import { GLOSSARY } from './glossary.ts';
import { tokensOf, unaccented } from './tokens.ts';

interface Trie {
  next: Map<number, Trie>;
  meaning?: number;
}

function add(root: Trie, entry: string, meaning: number): void {
  const letters = tokensOf(entry).join(' ') + (entry.endsWith('*') ? '' : ' ');
  let node = root;
  for (let at = 0; at < letters.length; at++) {
    const child = node.next.get(letters.charCodeAt(at)) ?? { next: new Map() };
    node.next.set(letters.charCodeAt(at), child);
    node = child;
  }
  node.meaning ??= meaning;
}

function glossaryTrie(): Trie {
  const root: Trie = { next: new Map() };
  for (const [meaning, entries] of Object.values(GLOSSARY).entries()) {
    for (const entry of entries.split(/,\s+/)) {
      add(root, entry, meaning);
      // Without its accent, a short word is too often another word.
      if (entry.length > 3) add(root, unaccented(entry), meaning);
    }
  }
  return root;
}

let trie: Trie | undefined;

/** The glossary's meanings in a text, in order, each as its place in the glossary. The longest entry wins. */
export function meaningsOf(tokens: string[]): number[] {
  trie ??= glossaryTrie();
  const text = `${tokens.join(' ')} `;
  const meanings: number[] = [];
  for (let start = 0; start < text.length; ) {
    let [end, meaning] = [start, -1];
    let node = trie.next.get(text.charCodeAt(start));
    for (let at = start; node; node = node.next.get(text.charCodeAt(++at))) {
      if (node.meaning !== undefined) [end, meaning] = [at, node.meaning];
    }
    if (meaning >= 0) meanings.push(meaning);
    start = text.indexOf(' ', end) + 1;
  }
  return meanings;
}

export function hasMeaning(text: string, ...wanted: (keyof typeof GLOSSARY)[]): boolean {
  const names = Object.keys(GLOSSARY) as (keyof typeof GLOSSARY)[];
  return meaningsOf(tokensOf(text)).some((meaning) => wanted.some((name) => names[meaning] === name));
}
