import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';

const ROOT = join(import.meta.dirname, '..', '..');
const hasPython = spawnSync('python3', ['-c', 'import tomllib']).status === 0;

/** Runs Python beside the plugin's source, without Hermes. The code reads `given` and sets `result`. */
function python(code: string, given: unknown = null): unknown {
  const script = `import json, sys\ngiven = json.load(sys.stdin)\n${code}\nprint(json.dumps(result))`;
  const input = JSON.stringify(given);
  return JSON.parse(execFileSync('python3', ['-B', '-c', script], { cwd: ROOT, input, encoding: 'utf8' }));
}

describe.skipIf(!hasPython)("the plugin's Python", () => {
  it('imports nothing of Hermes by name, and looks up only what internals.py lists', () => {
    const code = `
import ast, pathlib
from plugin import internals as i
listed = i.FOR_ROUTING | i.FOR_TRIALS | i.PATCHED | i.PATCHED_METHODS
result = []
for file in pathlib.Path('plugin').rglob('*.py'):
    for node in ast.walk(ast.parse(file.read_text(encoding='utf-8'))):
        names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
        names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
        result += [name for name in names if name.split('.')[0] not in sys.stdlib_module_names]
        if isinstance(node, ast.Call) and ast.unparse(node.func).removeprefix('internals.') in ('find', 'patch'):
            result += [a.value for a in node.args[:1] if isinstance(a, ast.Constant) and a.value not in listed]`;
    expect(python(code)).toEqual([]);
  });

  it('patches a function wherever it was imported, and refuses one that a module only forwards', () => {
    const code = `
import types
from plugin import internals
auth, pool, shell = (sys.modules.setdefault(n, types.ModuleType(n)) for n in ('hermes_cli.auth', 'pool', 'agent.skill_preprocessing'))
auth._auth_file_path = pool._auth_file_path = lambda: 'old'
shell.__getattr__ = lambda name: print
original = internals.patch('_auth_file_path', lambda: 'new')
result = [original(), auth._auth_file_path(), pool._auth_file_path()]
try: internals.patch('run_inline_shell', print)
except internals.Missing as error: result.append(str(error))`;
    expect(python(code)).toEqual(['old', 'new', 'new', expect.stringContaining('has no run_inline_shell')]);
  });

  it('hands over with thinking as it was, unless it is `enabled`', () => {
    const kept = [{ thinking: { type: 'disabled' } }, { thinking: { type: 'adaptive' } }, {}];
    const code = 'from plugin import wire\nresult = [wire.handed_over(request) for request in given]';
    expect(python(code, [...kept, { thinking: { type: 'enabled' } }])).toEqual([...kept, {}]);
  });

  it('signs a step for Gemini, whichever model the turn began with', () => {
    const code = `from plugin import wire
result = wire.tool_call('chat_completions', 'a', 'terminal', {}).choices[0].message.tool_calls[0].extra_content`;
    expect(python(code)).toEqual({ google: { thought_signature: 'skip_thought_signature_validator' } });
  });

  it('adds a note in the same words to a result that is marked for caching', () => {
    const marked = (text: string) => [{ type: 'text', text, cache_control: { type: 'ephemeral' } }];
    const request = (content: unknown) => ({ messages: [{ role: 'tool', tool_call_id: 'a', content }] });
    const code =
      "from plugin import wire\nresult = [wire.with_notes(request, {'a': 'note'}) for request in given]";
    expect(python(code, [request('out'), request(marked('out'))])).toEqual([
      request('out\n\nnote'),
      request(marked('out\n\nnote')),
    ]);
  });

  describe('saving auth.json in a trial', () => {
    const pair = (name: string) => ({ access_token: `access-${name}`, refresh_token: `refresh-${name}` });
    const entry = { id: 'a', ...pair('1'), expires_at_ms: 1, request_count: 7 };
    const stored = {
      active_provider: 'anthropic',
      providers: { codex: { tokens: pair('c') } },
      credential_pool: { anthropic: [entry, { id: 'key', access_token: 'made-up' }] },
    };
    const saved = (wanted: object): unknown =>
      python(
        'from plugin.trial.sign_in import with_renewals\nresult = with_renewals(*given, json.dumps(given[0]))',
        [stored, wanted],
      );

    it('drops nothing, marks nothing, and copies no token from one place to another', () => {
      const credential_pool = {
        anthropic: [{ ...entry, last_status: 'exhausted' }],
        codex: [{ id: 'seeded', ...pair('c') }],
      };
      expect(
        saved({ active_provider: 'nous', providers: { codex: { tokens: {} } }, credential_pool }),
      ).toEqual(stored);
    });

    it('keeps a renewed token with its expiry, also where the file had no place for it', () => {
      const renewed = { ...entry, ...pair('2'), expires_at_ms: 2 };
      const providers = { codex: { tokens: pair('d'), last_refresh: 'now' }, lent: pair('new') };
      expect(
        saved({ providers, credential_pool: { anthropic: [{ ...renewed, request_count: 8 }] } }),
      ).toEqual({
        ...stored,
        providers,
        credential_pool: { anthropic: [renewed, stored.credential_pool.anthropic[1]] },
      });
    });
  });
});
