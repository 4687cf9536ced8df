import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import type { Scratch } from '../support/homes.ts';
import { type Model, type Script, startModel } from './model.ts';
import { venv } from './venv.ts';
import type { ApiMode } from './wire.ts';

export interface HermesOptions {
  script?: Script;
  mode?: ApiMode;
  /** Top-level keys of config.yaml, in place of the defaults below. */
  config?: Record<string, unknown>;
}

export interface Hermes {
  model: Model;
  /** What Hermes runs with; give it to anything else that should start the same Hermes. */
  env: Record<string, string>;
  /** Starts `hermes`, or its Python, in the work folder. `close` ends it. */
  start(program: 'hermes' | 'python', args: string[]): ChildProcessWithoutNullStreams;
  /** Runs `hermes ARGS` to its end, and gives its standard output. */
  run(...args: string[]): Promise<string>;
  /** One turn in a new session on the command line. */
  ask(request: string, ...args: string[]): Promise<string>;
  /** The same, as in an interactive session: from 0.21 a one-shot command is not offered `skill_manage`. */
  chat(request: string): Promise<string>;
  /** Creates a cron job in the work folder, and gives its id. */
  createJob(prompt: string, ...args: string[]): Promise<string>;
  /** Runs a cron job now, and gives the output that Hermes saved. */
  runJob(id: string): Promise<string>;
  close(): void;
}

const TOOLSETS = ['terminal', 'file', 'skills'];

const ONE_TURN = `import os, sys, cli
cli.HermesCLI(toolsets=${JSON.stringify(TOOLSETS)}).chat(sys.argv[1])
sys.stdout.flush(); os._exit(0)`;

function configFor(model: Model, mode: ApiMode): Record<string, unknown> {
  const base_url = model.url + (mode === 'anthropic_messages' ? '/anthropic' : '/v1');
  return {
    model: { provider: 'custom:mock', default: 'mock', context_length: 200_000 },
    custom_providers: [{ name: 'mock', base_url, api_key: 'none', api_mode: mode }],
    approvals: { mode: 'manual', timeout: 1 },
    security: { tirith_enabled: false, allow_lazy_installs: false },
    platform_toolsets: { cli: TOOLSETS, cron: TOOLSETS, testchat: TOOLSETS },
    auxiliary: { title_generation: { enabled: false } },
    skills: { creation_nudge_interval: 0 },
    memory: { nudge_interval: 0 },
    // On a busy machine the probe runs out of time, and its line is then missing from the system prompt.
    agent: { environment_probe: false },
  };
}

function environmentFor({ root, home }: Scratch, model: Model): Record<string, string> {
  const kept = ['PATH', 'TMPDIR', 'SYSTEMROOT', 'TEMP'].flatMap((name) => {
    const value = process.env[name];
    return value ? [[name, value] as const] : [];
  });
  // Hermes looks for updates and model metadata as it starts. The scripted model, as its proxy, turns that away.
  const offline = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  return {
    ...Object.fromEntries(kept),
    ...offline,
    HOME: root,
    USERPROFILE: root,
    HERMES_HOME: home,
    LANG: 'C.UTF-8',
  };
}

/** Real Hermes on a scratch home, whose config.yaml is replaced by one that names a scripted model. */
export async function startHermes(scratch: Scratch, options: HermesOptions = {}): Promise<Hermes> {
  const programs = venv;
  if (!programs) throw new Error('Hermes is not installed: guard this test with `skipIf(!venv)`.');
  const model = await startModel(options.script);
  const config = { ...configFor(model, options.mode ?? 'chat_completions'), ...options.config };
  writeFileSync(join(scratch.home, 'config.yaml'), stringify(config, { aliasDuplicateObjects: false }));
  writeFileSync(join(scratch.home, '.no-bundled-skills'), '');
  const env = environmentFor(scratch, model);
  const children: ChildProcessWithoutNullStreams[] = [];

  const start: Hermes['start'] = (program, args) => {
    const child = spawn(programs[program], args, { cwd: scratch.work, env });
    children.push(child);
    return child;
  };
  const runToEnd = async (program: 'hermes' | 'python', args: string[]): Promise<string> => {
    const child = start(program, args);
    child.stdin.end();
    const [out, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    if (child.exitCode !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${out}\n${errors}`);
    return out;
  };
  const run: Hermes['run'] = (...args) => runToEnd('hermes', args);
  return {
    model,
    env,
    start,
    run,
    ask: (request, ...args) => run('chat', '-Q', '-q', request, ...args),
    chat: (request) => runToEnd('python', ['-c', ONE_TURN, request]),
    async createJob(prompt, ...args) {
      const out = await run('cron', 'create', 'every 1h', prompt, '--workdir', scratch.work, ...args);
      return /\b[0-9a-f]{12}\b/.exec(out)?.[0] ?? '';
    },
    async runJob(id) {
      await run('cron', 'run', id);
      const folder = join(scratch.home, 'cron', 'output', id);
      return readFileSync(join(folder, readdirSync(folder).sort().at(-1) ?? ''), 'utf8');
    },
    close() {
      for (const child of children) child.kill('SIGKILL');
      model.close();
    },
  };
}
