import { dirname, join, resolve } from 'node:path';
import type { Reader, Script } from './reader.ts';
import { followStarted, startsOf, stringsIn } from './started.ts';

const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]*(\([^)]*\)|[ \t*][^\n;]*)/gm;
const IMPORT_BY_NAME = /\b(?:import_module|__import__)\(\s*(?:["']([.\w]+)["']\s*[,)])?/g;
const STARTS =
  /\b(?:subprocess|runpy|spec_from_file_location|os\.(?:system|popen|exec\w+|spawn\w+))\b|(?<![.\w])exec\(/;

/** Importing `a.b` runs `a/__init__.py` too. */
function filesOf(module: string, script: Script, reader: Reader): string[] {
  const parts = module.split('.').filter(Boolean);
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const own = script.path ? [dirname(script.path)] : [];
  const roots =
    dots > 0
      ? own.map((folder) => resolve(folder, '../'.repeat(dots - 1)))
      : [...new Set([...own, ...reader.moduleFolders, ...reader.folders])];
  return roots.flatMap((root) => [
    ...(dots > 0 ? [join(root, '__init__.py')] : []),
    ...parts.flatMap((_, at) => {
      const path = join(root, ...parts.slice(0, at + 1));
      return [`${path}.py`, join(path, '__init__.py')];
    }),
  ]);
}

function widenSearch(script: Script, reader: Reader): void {
  for (const [line] of script.text.matchAll(/\bsys\.path\b.*/g)) {
    const names = stringsIn(line);
    for (const start of startsOf(script, reader))
      for (const name of ['.', names.join('/'), ...names]) reader.moduleFolders.add(resolve(start, name));
    reader.cannotRead(script, 'it changes `sys.path`, so it may import files that are not listed');
  }
}

export function readPython(source: Script, reader: Reader): void {
  const script = {
    ...source,
    text: source.text.replace(/\\\r?\n/g, ' ').replace(/(^|\s)#[^\n"']*$|^\s*#.*/gm, ''),
  };
  if (script.path) reader.moduleFolders.add(dirname(script.path));
  widenSearch(script, reader);
  const modules = [...script.text.matchAll(IMPORT)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[.\w]+/.exec(item)?.[0] ?? []);
    return from
      ? [from, ...names.map((name) => (from.endsWith('.') ? from + name : `${from}.${name}`))]
      : names;
  });
  for (const [, name] of script.text.matchAll(IMPORT_BY_NAME)) {
    if (name) modules.push(name);
    else reader.cannotRead(script, 'it imports a module whose name is known only when it runs');
  }
  reader.follow([...new Set(modules.flatMap((module) => filesOf(module, script, reader)))], 'python');
  if (STARTS.test(script.text)) followStarted(script, reader);
}
