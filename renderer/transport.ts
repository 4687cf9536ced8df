import type { ClientLink } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { type Desktop, ENGINE_PORT, ENGINE_STOPPED } from '../shared/desktop.ts';

export type Link = ClientLink<object>;

export const desktop = (window as { desktop?: Desktop }).desktop;

/** The next window message of this kind from the preload script. */
function hostMessage(kind: string): Promise<MessageEvent> {
  return new Promise((resolve) => {
    window.addEventListener('message', function onMessage(event) {
      if (event.source !== window || event.data !== kind) return;
      window.removeEventListener('message', onMessage);
      resolve(event);
    });
  });
}

async function overPort(host: Desktop): Promise<Link> {
  const arrival = hostMessage(ENGINE_PORT);
  host.connect();
  const port = (await arrival).ports[0] as MessagePort;
  // The link fails its open calls on this event.
  void hostMessage(ENGINE_STOPPED).then(() => port.dispatchEvent(new Event('close')));
  const link = new PortLink({ port });
  port.start();
  return link;
}

function overSocket(): Promise<Link> {
  return new Promise((resolve, reject) => {
    const websocket = new WebSocket(`ws://${location.host}/api${location.search}`);
    websocket.addEventListener('open', () => resolve(new SocketLink({ websocket })));
    websocket.addEventListener('close', () => reject(new Error('The engine cannot be reached.')));
  });
}

/** Opens a line to the engine: a message port in the desktop app, a WebSocket under `serve`. */
export function connect(): Promise<Link> {
  return desktop ? overPort(desktop) : overSocket();
}
