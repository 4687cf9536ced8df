import { expect, test } from 'vitest';
import { codeOf, commandOf, isGeneral, kindOf, pathsOf, toolsOf } from './tools.ts';

test('a tool that the table lacks has no command, whatever its arguments are called', () => {
  for (const tool of ['mcp_ssh_run', 'constructor', '']) {
    const call = { tool, args: { command: 'ls', code: '1', path: 'a' } };
    expect([kindOf(call), commandOf(call), codeOf(call), pathsOf(call)]).toEqual(['other', null, null, []]);
    expect(isGeneral(call)).toBe(false);
  }
});

test('a browser tool is taken to act unless it is known to look', () => {
  expect(['browser_snapshot', 'browser_click'].map((tool) => kindOf({ tool }))).toEqual([
    'browse',
    'operate',
  ]);
});

test('an edit of several files names each of them, and runs no code', () => {
  const patch = '*** Begin Patch\n*** Update File: a.md\n*** Move File: b.md -> c.md\n*** End Patch';
  const call = { tool: 'patch', args: { mode: 'patch', patch } };
  expect(pathsOf(call)).toEqual(['a.md', 'b.md', 'c.md']);
  expect(codeOf(call)).toBeNull();
});

test('kinds lead back to the names that Hermes takes', () => {
  expect(toolsOf('write', 'edit', 'shell')).toEqual(['write_file', 'patch', 'terminal']);
});
