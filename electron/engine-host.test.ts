import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EngineHost } from './engine-host.ts';

const engines = vi.hoisted(() => [] as { process: ChildProcess; ports: unknown[] }[]);

// Electron's binary is not always there, so its utility process is an ordinary one that only waits.
vi.mock('electron', () => {
  const port = () => Object.assign(new EventEmitter(), { start() {}, postMessage() {} });
  const fork = () => {
    const engine = {
      process: spawn(process.execPath, ['-e', 'process.stdin.resume()']),
      ports: [] as unknown[],
    };
    engines.push(engine);
    return Object.assign(engine.process, {
      postMessage: (_: null, ports: unknown[]) => engine.ports.push(...ports),
    });
  };
  return {
    utilityProcess: { fork },
    MessageChannelMain: class {
      port1 = port();
      port2 = port();
    },
  };
});

test('an engine that is killed is reported and started again, and a window that asks meanwhile reaches the new one', async () => {
  const events = new EventEmitter();
  const host = new EngineHost({
    launch: () => ({}),
    onStart: () => events.emit('start'),
    onExit: () => events.emit('exit'),
    onRefusal: () => Promise.resolve(),
  });
  onTestFinished(() => host.stop());
  await once(events, 'start');
  engines[0]?.process.kill('SIGKILL');
  await once(events, 'exit');
  await Promise.all([host.connect(), once(events, 'start')]);
  // The main process has a port of its own to each engine.
  expect(engines.map(({ ports }) => ports.length)).toEqual([1, 2]);
});
