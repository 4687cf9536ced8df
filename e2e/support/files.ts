import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function put(root: string, path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content, { mode });
}

export function skillText(name: string, body = 'Do the thing.'): string {
  return `---\nname: ${name}\ndescription: What ${name} does.\n---\n${body}\n`;
}

/** Everything under a folder, with each file's mode and digest: equal only if byte for byte the same. */
export function fingerprint(root: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(join(root, prefix)).flatMap((name): [string, string][] => {
    const [path, full] = [prefix + name, join(root, prefix, name)];
    const stats = lstatSync(full);
    if (stats.isSymbolicLink()) return [[path, `link to ${readlinkSync(full)}`]];
    if (stats.isDirectory()) return [[path, 'folder'], ...Object.entries(fingerprint(root, `${path}/`))];
    return [
      [
        path,
        `${(stats.mode & 0o777).toString(8)} ${createHash('md5').update(readFileSync(full)).digest('hex')}`,
      ],
    ];
  });
  return Object.fromEntries(entries);
}
