import type { ClientLink } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { type Desktop, ENGINE_PORT } from '../shared/desktop.ts';

export type Link = ClientLink<object>;

export const desktop = (window as { desktop?: Desktop }).desktop;

function overPort(host: Desktop): Promise<Link> {
  return new Promise((resolve) => {
    window.addEventListener('message', function onPort({ source, data, ports: [port] }) {
      if (source !== window || data !== ENGINE_PORT || !port) return;
      window.removeEventListener('message', onPort);
      resolve(new PortLink({ port }));
      port.start();
    });
    host.connect();
  });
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
