import { dirname, resolve } from 'node:path';
import type { Reader, Script } from './reader.ts';

const MAX_NAMES = 200;

export function stringsIn(text: string): string[] {
  return [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`/g)].map(([, ...kinds]) => kinds.join(''));
}

/** Where a path that a program builds from its own folder, or from the current one, may start. */
export function startsOf({ path }: Script, { folders }: Reader): string[] {
  return [...new Set([...(path ? [dirname(path), dirname(dirname(path))] : []), ...folders])];
}

/** For a program that starts others: follows every script that one of its strings names. */
export function followStarted(script: Script, reader: Reader): void {
  const words = stringsIn(script.text).flatMap((text) => [text, ...text.split(/[\s{}]+/)]);
  // `join(here, "bin", "tool.sh")`
  const joined = script.text.replace(/["']\s*[,/]\s*["']/g, '/');
  const names = [...new Set([...words, ...stringsIn(joined)])]
    .filter((name) => /^[\p{L}\p{N}_./ -]+$/u.test(name))
    .sort((a, b) => Number(/[./]/.test(b)) - Number(/[./]/.test(a)))
    .slice(0, MAX_NAMES);
  reader.followScripts(
    startsOf(script, reader).flatMap((folder) => names.map((name) => resolve(folder, `./${name}`))),
  );
  reader.cannotRead(script, 'it starts other programs, and only scripts that it names outright are covered');
}
