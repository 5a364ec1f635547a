// Who may connect. Whoever gets past this can run code as the user.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export interface Refusal {
  status: 401 | 403;
  reason: string;
}

// Any port will do: a forwarded port has another number at the client's end.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

type Handshake = Pick<IncomingMessage, 'headers' | 'url'>;

/** Returns why a handshake is refused, if it is. No `token` means that none is required. */
export function checkHandshake(request: Handshake, token: string | undefined): Refusal | undefined {
  const { headers } = request;
  // Any web page can open a WebSocket to loopback, but its browser always adds an origin.
  if ('origin' in headers || 'sec-websocket-origin' in headers) {
    return { status: 403, reason: 'Browsers may not connect. Use a client that sends no Origin header.' };
  }
  // A foreign name that leads here is a sign of DNS rebinding.
  if (!LOOPBACK_HOST.test(headers.host ?? '')) {
    return { status: 403, reason: 'The Host header is not a loopback address. Connect to 127.0.0.1.' };
  }
  if (token !== undefined && !offeredTokens(request).some((offered) => sameSecret(offered, token))) {
    return { status: 401, reason: 'The token is missing or wrong. Run "debugger-mcp url" for the address with its token.' };
  }
  return undefined;
}

function offeredTokens({ headers, url = '' }: Handshake): string[] {
  const bearer = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  const query = new URLSearchParams(/\?(.*)/.exec(url)?.[1]).get('token');
  return [bearer, query].filter((offered) => typeof offered === 'string');
}

// Hashing first gives timingSafeEqual the equal lengths it needs.
function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
