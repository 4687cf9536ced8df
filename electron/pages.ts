import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { CONTENT_SECURITY_POLICY } from '../shared/csp.ts';

export const SCHEME = 'app';
export const PAGE_URL = `${SCHEME}://desk/`;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
};

/** Whether a frame at this address is the desk's own page. */
export function isOwnPage(url: string | undefined): boolean {
  return url?.split('#')[0] === PAGE_URL;
}

function fileFor(url: string): string | undefined {
  if (isOwnPage(url)) return 'index.html';
  return url.startsWith(PAGE_URL) ? /^assets\/\w[\w.-]*$/.exec(url.slice(PAGE_URL.length))?.[0] : undefined;
}

/** Answers the window's requests with the built UI in `folder`, and with nothing else on the disk. */
export async function pageResponse(folder: string, url: string): Promise<Response> {
  const file = fileFor(url);
  const body = file && (await readFile(join(folder, file)).catch(() => null));
  if (!body) return new Response('Not found', { status: 404 });
  const type = TYPES[extname(file)] ?? 'application/octet-stream';
  return new Response(body, {
    headers: {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  });
}
