import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { RPCHandler } from '@orpc/server/ws';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import type { HandlerContext } from '../../engine/api/procedure.ts';
import { router } from '../../engine/api/router.ts';
import { installed } from '../../engine/install.ts';
import { CONTENT_SECURITY_POLICY } from '../../shared/csp.ts';
import { Refusal } from '../../shared/reason.ts';
import { Access } from './access.ts';

// The bundler would move an import to the top, where every command would wait for it.
const { createServer, STATUS_CODES } = process.getBuiltinModule('node:http');

const HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

export interface Server {
  url: string;
  close(): void;
}

/** Serves the UI's files and the API on loopback. */
export async function serve(context: HandlerContext, port: number): Promise<Server> {
  const access = new Access();
  // sirv lists the files once, at start, so no request can name a path outside them.
  const files = sirv(installed.renderer, { etag: true });
  const sockets = new WebSocketServer({ noServer: true });
  const handler = new RPCHandler(router);

  const server = createServer((request, response) => {
    const wanted = request.url?.startsWith('/assets/') ? 'asset' : 'page';
    const denial = access.deny(request, wanted);
    response.setHeaders(new Map(Object.entries(HEADERS)));
    if (denial)
      return void response.writeHead(denial.status, { 'Content-Type': 'text/plain' }).end(denial.message);
    if (wanted === 'page') response.setHeader('Set-Cookie', access.setCookie);
    files(request, response);
  });

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const denial = access.deny(request, 'api');
    if (denial)
      return void socket.end(
        `HTTP/1.1 ${denial.status} ${STATUS_CODES[denial.status]}\r\nConnection: close\r\n\r\n`,
      );
    sockets.handleUpgrade(request, socket, head, (client) => {
      client.on('error', () => client.terminate());
      // A frame that is no call ends that connection, not the server.
      const addEventListener = (type: 'message' | 'close', listener: (event: unknown) => unknown): void =>
        client.addEventListener(
          type,
          (event) => void Promise.resolve(listener(event)).catch(() => client.close(1003)),
        );
      void handler.upgrade({ send: client.send.bind(client), addEventListener } as typeof client, {
        context,
      });
    });
  });

  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'another program is using it' : error.message;
    throw new Refusal('port', `Cannot listen on port ${port}: ${cause}.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${access.token}`,
    close: () => {
      for (const client of sockets.clients) client.terminate();
      server.close();
    },
  };
}
