import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import type { ContractRouterClient } from '@orpc/contract';
import { MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from 'electron';
import type { LaunchOptions } from '../engine/app/launch.ts';
import type { contract } from '../shared/contract/index.ts';
import type { Reason } from '../shared/reason.ts';

export type EngineClient = ContractRouterClient<typeof contract>;

/** Why the engine could not open its home; the only message that it sends the main process. */
export type EngineReport = Reason;

const RESTART_MS = 1000;

interface Listener {
  /** The home to open, asked for at each start. */
  launch(): LaunchOptions;
  onStart(client: EngineClient): void;
  /** The engine starts again when this resolves. */
  onRefusal(report: EngineReport): Promise<void>;
  onExit(): void;
}

/** The engine's process. It is started again whenever it dies. */
export class EngineHost {
  readonly #listener: Listener;
  #running: Promise<UtilityProcess>;
  #child: UtilityProcess | undefined;
  #stopped = false;

  constructor(listener: Listener) {
    this.#listener = listener;
    this.#running = Promise.resolve(this.#fork());
  }

  /** One end of a new channel whose other end the engine answers on. */
  async connect(): Promise<MessagePortMain> {
    const child = await this.#running;
    const { port1, port2 } = new MessageChannelMain();
    child.postMessage(null, [port1]);
    return port2;
  }

  stop(): void {
    this.#stopped = true;
    this.#child?.kill();
  }

  #fork(): UtilityProcess {
    const entry = join(import.meta.dirname, 'engine.js');
    const child = utilityProcess.fork(entry, [JSON.stringify(this.#listener.launch())], {
      serviceName: 'Reflex Desk engine',
    });
    let ready: () => Promise<void> = () => setTimeout(RESTART_MS);
    child.once('spawn', () => void this.#startClient());
    child.once('message', (report: EngineReport) => {
      ready = () => this.#listener.onRefusal(report);
      child.kill();
    });
    child.once('exit', () => {
      if (this.#stopped) return;
      this.#running = ready().then(() => this.#fork());
      this.#listener.onExit();
    });
    this.#child = child;
    return child;
  }

  async #startClient(): Promise<void> {
    const port = await this.connect();
    const client: EngineClient = createORPCClient(new RPCLink({ port }));
    port.start();
    this.#listener.onStart(client);
  }
}
