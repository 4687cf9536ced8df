import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { Refusal } from '../../shared/reason.ts';
import { maskSecrets } from '../text/secrets.ts';
import { readConfig } from './config.ts';
import { findInstallation, type Installation } from './installation.ts';
import { commandInHermes } from './runtime.ts';
import { stringsAt } from './yaml.ts';

const START_MS = 180_000;

export interface PlayRequest {
  request: string;
  cwd: string;
  tools: boolean;
  /** A skill to load first, as a slash command or a cron job does. */
  preload: string | null;
  recorded_tools: string[];
  max_model_calls: number;
}

export interface ToolRunner {
  /** The tool's result, as Hermes words it. */
  call(tool: string, args: Record<string, unknown>): Promise<string>;
  /** A call that Hermes answered itself: it read a skill of the scratch home, or has no such tool. */
  note(call: { tool: string; args: Record<string, unknown> }, result: string, by: 'hermes' | 'refused'): void;
  /** Shell that a skill runs as it loads. */
  shell(command: string, cwd: string | null): Promise<string>;
}

export interface PlayResult {
  reply: string;
  /** Why the provider gave no usable reply. */
  error: string | null;
  /** Why Hermes stopped short through no fault of the provider. */
  gave_up: string | null;
  /** Without the provider's retries. */
  model_calls: number;
  tokens: number;
  duration_ms: number;
}

interface Watch {
  signal: AbortSignal;
  /** How long the model may take over one reply. */
  timeoutMs: number;
  /** Told of tokens as they are spent. */
  spend(tokens: number): void;
}

const Call = z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()) });
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('asking'), tokens: z.number() }),
  Call.extend({ type: z.literal('call') }),
  Call.extend({ type: z.literal('note'), result: z.string(), by: z.enum(['hermes', 'refused']) }),
  z.object({ type: z.literal('shell'), command: z.string(), cwd: z.string().nullable() }),
  z.object({
    type: z.literal('done'),
    reply: z.string(),
    error: z.string().nullable(),
    gave_up: z.string().nullable(),
    model_calls: z.number(),
    tokens: z.number(),
  }),
  z.object({ type: z.literal('broken'), error: z.string() }),
]);

/** The model that a home names, and the Hermes that reaches it. Refuses where either is missing. */
export function findModel(homePath: string): { hermes: Installation; model: string } {
  const hermes = findInstallation(homePath);
  if (!hermes?.runtime)
    throw new Refusal(
      'no_hermes',
      'Hermes was not found, and the model is reached through it. Install it, or name its executable in REFLEX_DESK_HERMES.',
    );
  const { values, problem } = readConfig(homePath);
  if (problem) throw new Refusal('bad_config', `${problem.file}: ${problem.message}`);
  const [model] = [['model', 'default'], ['model', 'model'], ['model']].flatMap((path) =>
    stringsAt(values, path),
  );
  if (!model) throw new Refusal('no_model', 'This home names no model. Choose one with `hermes model`.');
  return { hermes, model };
}

interface Running {
  child: ChildProcessWithoutNullStreams;
  lines: AsyncIterator<string>;
  errors: string;
  ended: Promise<unknown>;
}

/** Real Hermes on a scratch home, kept running between requests because it takes seconds to start. */
export class Player {
  readonly #homePath: string;
  readonly #scratchHome: string;
  readonly #watch: Watch;
  #running: Running | null = null;

  constructor(homePath: string, scratchHome: string, watch: Watch) {
    this.#homePath = homePath;
    this.#scratchHome = scratchHome;
    this.#watch = watch;
  }

  async play(order: PlayRequest, tools: ToolRunner): Promise<PlayResult> {
    const { signal, timeoutMs } = this.#watch;
    signal.throwIfAborted();
    const running = (this.#running ??= await this.#start());
    const send = (message: object): boolean => running.child.stdin.write(`${JSON.stringify(message)}\n`);
    let [tokens, startedAt] = [0, 0];
    send(order);
    for (;;) {
      const line = await this.#next(running, startedAt ? timeoutMs : START_MS);
      const duration_ms = Math.round(performance.now() - startedAt);
      if (line === null && startedAt) {
        await this.close();
        return {
          reply: '',
          error: `the model gave no reply in ${timeoutMs / 1000} s`,
          gave_up: null,
          model_calls: 0,
          tokens,
          duration_ms,
        };
      }
      if (line === null || line.type === 'broken')
        throw new Refusal(
          'no_model',
          `Hermes could not run the model: ${maskSecrets(line?.error ?? 'it did not start in time')}`,
        );
      if ('tokens' in line) {
        this.#watch.spend(line.tokens - tokens);
        tokens = line.tokens;
      }
      if (line.type === 'done')
        return {
          reply: line.reply,
          error: line.error && maskSecrets(line.error).slice(0, 300),
          gave_up: line.gave_up,
          model_calls: line.model_calls,
          tokens,
          duration_ms,
        };
      signal.throwIfAborted();
      if (line.type === 'started') startedAt = performance.now();
      else if (line.type === 'note') tools.note({ tool: line.tool, args: line.args }, line.result, line.by);
      // Hermes waits for this before each request, so a spent budget or a cancel stops it here.
      else if (line.type === 'asking') send({ result: '' });
      else if (line.type === 'call') send({ result: await tools.call(line.tool, line.args) });
      else send({ result: await tools.shell(line.command, line.cwd) });
    }
  }

  async close(): Promise<void> {
    const running = this.#running;
    this.#running = null;
    running?.child.kill('SIGKILL');
    await running?.ended;
  }

  /** Null when it stays silent for too long. */
  async #next(running: Running, waitMs: number): Promise<z.infer<typeof Line> | null> {
    const { signal } = this.#watch;
    signal.throwIfAborted();
    let stop = (): void => {};
    const stopped = new Promise<null>((resolve) => (stop = () => resolve(null)));
    const timer = setTimeout(stop, waitMs);
    signal.addEventListener('abort', stop);
    const next = await Promise.race([running.lines.next(), stopped]);
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    signal.throwIfAborted();
    if (next === null) return null;
    if (!next.done) return Line.parse(JSON.parse(next.value));
    await running.ended;
    return { type: 'broken', error: running.errors.trim().split('\n').at(-1) || 'it stopped without a word' };
  }

  async #start(): Promise<Running> {
    const homePath = this.#homePath;
    const { program, args, env } = await commandInHermes(
      findModel(homePath).hermes,
      homePath,
      'trial.player',
    );
    this.#watch.signal.throwIfAborted();
    const child = spawn(program, [...args, homePath, this.#scratchHome], {
      cwd: this.#scratchHome,
      env,
      windowsHide: true,
      // Out of the terminal's reach, so that Ctrl-C cancels the job instead of breaking it.
      detached: process.platform !== 'win32',
    });
    const running: Running = {
      child,
      lines: createInterface({ input: child.stdout })[Symbol.asyncIterator](),
      errors: '',
      ended: new Promise((resolve) => child.on('close', resolve)),
    };
    const note = (text: unknown): string => (running.errors = (running.errors + String(text)).slice(-2000));
    child.on('error', note).stderr.on('data', note);
    child.stdin.on('error', () => {});
    return running;
  }
}
