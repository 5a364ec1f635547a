import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';

/**
 * A WebSocket that answers its open requests before it closes. `echo … | websocat` sends Close right
 * behind its request, and ws would acknowledge that at once and drop the response.
 */
export class GracefulSocket extends WebSocket {
  private openRequests = 0;
  private readonly deferred: (() => void)[] = [];

  /** Keeps the connection open until `work` settles. */
  async holdOpen(work: () => Promise<void>): Promise<void> {
    this.openRequests++;
    try {
      await work();
    } finally {
      if (--this.openRequests === 0) for (const action of this.deferred.splice(0)) action();
    }
  }

  override close(code?: number, reason?: string | Buffer): void {
    this.whenIdle(() => super.close(code, reason));
  }

  /** Closes even with requests open. */
  closeNow(code: number, reason: string): void {
    super.close(code, reason);
  }

  /** Also answers the open requests of a client that shuts down its half of the TCP connection. */
  deferEndOf(transport: Duplex): void {
    const listeners = transport.listeners('end') as (() => void)[];
    transport.removeAllListeners('end');
    transport.once('end', () => {
      this.whenIdle(() => {
        for (const listener of listeners) listener.call(transport);
      });
    });
  }

  private whenIdle(action: () => void): void {
    if (this.openRequests === 0) action();
    else this.deferred.push(action);
  }
}
