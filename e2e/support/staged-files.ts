import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function skillText(name: string, body = '## Steps\n\n1. First.\n2. Second.\n3. Third.\n'): string {
  return `---\nname: ${name}\ndescription: About ${name}.\n---\n\n${body}`;
}

export function putFile(home: string, path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content);
}

/** Writes a record as Hermes stages one. */
export function stage(home: string, id: string, payload: object, subsystem = 'skills'): void {
  const record = { id, subsystem, summary: `staged ${id}`, origin: 'assistant_tool', payload };
  putFile(home, `pending/${subsystem}/${id}.json`, JSON.stringify(record));
}

/** One record that changes the SKILL.md of `notes` and adds a file beside it. */
export function stageTwoFiles(home: string, id: string): void {
  stage(home, id, {
    name: 'notes',
    operations: [
      { action: 'patch', old_string: 'First.', new_string: 'Before all.' },
      { action: 'write_file', file_path: 'references/more.md', file_content: 'More.' },
    ],
  });
}
