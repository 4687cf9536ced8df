import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export interface Denial {
  status: 401 | 403;
  message: string;
}

// Any port: an SSH tunnel may arrive on another one.
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

function same(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/**
 * Who may reach one run of the server. The token opens the page and the API. The page's scripts and fonts
 * come by a cookie, which is a different secret, because browsers send cookies to every port of a host.
 */
export class Access {
  readonly token = randomBytes(24).toString('base64url');
  readonly #cookie = `reflex_desk_${randomBytes(4).toString('hex')}=${randomBytes(24).toString('base64url')}`;

  get setCookie(): string {
    return `${this.#cookie}; HttpOnly; SameSite=Strict; Path=/assets`;
  }

  deny(request: IncomingMessage, wanted: 'page' | 'asset' | 'api'): Denial | null {
    const { host = '', origin, cookie = '' } = request.headers;
    if (!LOOPBACK.test(host)) return { status: 403, message: 'Reflex Desk answers on 127.0.0.1 only.' };
    if (origin !== undefined && origin !== `http://${host}`) {
      return { status: 403, message: 'Reflex Desk answers its own page only.' };
    }
    const token = new URLSearchParams(request.url?.split('?')[1]).get('token') ?? '';
    if (same(token, this.token)) return null;
    if (wanted === 'asset' && cookie.split('; ').some((pair) => same(pair, this.#cookie))) return null;
    return {
      status: 401,
      message: 'Open the whole address that `reflex-desk serve` printed, with its token.',
    };
  }
}
