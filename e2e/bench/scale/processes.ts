import { type ChildProcess, execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import type { ContractRouterClient } from '@orpc/contract';
import { WebSocket } from 'ws';
import { installed } from '../../../engine/install.ts';
import type { contract } from '../../../shared/contract/index.ts';
import { timed } from './figure.ts';

export interface Place {
  home: string;
  data: string;
}

/** Of a whole process, all its threads together. */
export interface Usage {
  cpu_ms: number;
  peak_bytes: number;
  /** What the system's file cache did not have. */
  disk_bytes: number;
}

export type Api = ContractRouterClient<typeof contract>;

/**
 * Loaded before the command: it tells its resource usage when asked, and as it exits.
 * On Linux `maxRSS` begins at the size of the parent process, so the process's own peak is read instead.
 */
const PROBE = `data:text/javascript,${encodeURIComponent(`
  import { readFileSync, writeSync } from 'node:fs';
  const ownPeak = () => parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1]);
  const usage = () => ({ ...process.resourceUsage(), ...(process.platform === 'linux' && { maxRSS: ownPeak() }) });
  if (process.channel) {
    process.on('message', () => process.send(usage())).channel.unref();
    process.on('exit', () => writeSync(4, JSON.stringify(usage())));
  }`)}`;

function start({ home, data }: Place, args: string[]): ChildProcess {
  return fork(installed.command, ['--home', home, '--data', data, ...args], {
    execArgv: ['--import', PROBE],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
  });
}

function usageOf({ userCPUTime, systemCPUTime, maxRSS, fsRead }: NodeJS.ResourceUsage): Usage {
  return {
    cpu_ms: (userCPUTime + systemCPUTime) / 1000,
    peak_bytes: maxRSS * 1024,
    disk_bytes: fsRead * 512,
  };
}

/** Runs the built command to its end. */
export async function command(place: Place, ...args: string[]): Promise<Usage & { wall_ms: number }> {
  const began = performance.now();
  const child = start(place, args);
  const outputs = Promise.all([1, 2, 4].map((fd) => text(child.stdio[fd] as Readable)));
  const [code] = await once(child, 'exit');
  const wall_ms = performance.now() - began;
  const [, errors = '', usage = ''] = await outputs;
  // A stage that fails is only a warning, and would pass for a quick one.
  if (code !== 0 || errors.includes('warning:')) throw new Error(`${args.join(' ')} failed:\n${errors}`);
  return { wall_ms, ...usageOf(JSON.parse(usage) as NodeJS.ResourceUsage) };
}

/** Times a short command as a shell would run it, with nothing loaded to watch it. */
export function timeCommand({ home, data }: Place, ...args: string[]): Promise<number> {
  return timed(async () => {
    const argv = [installed.command, '--home', home, '--data', data, ...args];
    const { stderr } = await promisify(execFile)(process.execPath, argv, { maxBuffer: 2 ** 30 });
    if (stderr.includes('warning:')) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
  });
}

export interface Served {
  api: Api;
  /** What the engine has announced so far. */
  heard: { changes: number; progress: number; working: boolean };
  usage(): Promise<Usage>;
  stop(): Promise<void>;
}

async function listen(api: Api, heard: Served['heard']): Promise<void> {
  for await (const event of await api.app.events()) {
    if (event.type === 'changed') heard.changes++;
    else {
      heard.working = event.progress !== null;
      heard.progress += Number(heard.working);
    }
  }
}

/** Starts the built `serve`, and connects as its page does. */
export async function served(place: Place): Promise<Served> {
  const child = start(place, ['serve']);
  const exited = once(child, 'exit');
  const errors = text(child.stderr as Readable);
  const [line] = await Promise.race([
    once(createInterface(child.stdout as Readable), 'line'),
    exited.then(async () => Promise.reject(new Error(`serve failed:\n${await errors}`))),
  ]);
  const { host, search } = new URL(String(line));
  const websocket = new WebSocket(`ws://${host}/api${search}`);
  await once(websocket, 'open');
  const api: Api = createORPCClient(new RPCLink({ websocket: websocket as never }));
  const heard = { changes: 0, progress: 0, working: false };
  // The stream ends with an error when the server is stopped.
  listen(api, heard).catch(() => {});
  return {
    api,
    heard,
    async usage() {
      child.send('usage');
      return usageOf((await once(child, 'message'))[0] as NodeJS.ResourceUsage);
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
