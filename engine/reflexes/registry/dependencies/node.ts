import { dirname, resolve } from 'node:path';
import type { Reader, Script } from './reader.ts';
import { followStarted } from './started.ts';

const STATIC = /\b(?:from|import)\s*["']([^"'\n]+)["']/g;
const CALLED = /(?<![.\w])(?:require|import)\s*\(\s*(?:["'`]([^"'`$\n]+)["'`]\s*[,)])?/g;
const STARTS = /\b(?:child_process|worker_threads|execa|Bun\.spawn\w*|Deno\.Command)\b|(?<![.\w])eval\(/;
const ENDINGS = ['.js', '.cjs', '.mjs', '.ts', '.mts', '.cts', '.tsx', '.jsx'];

/** TypeScript writes `./a.js` for `a.ts`. */
function filesOf(path: string): string[] {
  const stems = [path, `${path}/index`];
  return [
    path,
    path.replace(/\.([cm]?)js$/, '.$1ts'),
    ...stems.flatMap((stem) => ENDINGS.map((end) => stem + end)),
  ];
}

export function readNode(script: Script, reader: Reader): void {
  const starts = script.path && !script.inline ? [dirname(script.path)] : [...reader.folders];
  for (const [, name] of [...script.text.matchAll(STATIC), ...script.text.matchAll(CALLED)]) {
    if (name === undefined)
      reader.cannotRead(script, 'it imports a module whose name is known only when it runs');
    // JSON is data, which the steps may well rewrite.
    else if (/^[./#]|^[@~]\//.test(name) && !name.endsWith('.json')) {
      const found = reader.follow(
        starts.flatMap((start) => filesOf(resolve(start, name))),
        'node',
      );
      if (!found) reader.cannotRead(script, `its import of \`${name}\` leads to no file that could be found`);
    }
  }
  if (STARTS.test(script.text)) followStarted(script, reader);
}
