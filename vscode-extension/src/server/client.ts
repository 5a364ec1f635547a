import type { Caller } from '../commands';
import { type Log, quote } from '../log';
import { MAX_MESSAGE_BYTES } from '../protocol.gen';
import type { WindowState } from '../windowState';
import type { WireEvent } from '../wireEvent';
import { answer } from './dispatch';
import type { GracefulSocket } from './socket';

/** A client this far behind has stopped reading, and would fill the extension host's memory. */
const MAX_UNSENT_BYTES = 2 * MAX_MESSAGE_BYTES;
const CLOSE_GRACE_MS = 1000;
const GOING_AWAY = 1001;
const BASE_EVENTS = new Set<WireEvent['event']>(['debuggerStopped', 'debuggerContinued']);

/** One connection. Its requests run side by side, so a slow one holds up no other. */
export class Client implements Caller {
  saidHello = false;

  constructor(
    readonly id: string,
    private readonly socket: GracefulSocket,
    window: WindowState,
    private readonly log: Log,
  ) {
    socket.on('message', (data: Buffer, isBinary) => {
      void socket.holdOpen(async () => this.send(await answer(data, isBinary, { window, caller: this }, log)));
    });
    // ws has already begun to close the connection, with the code that fits.
    socket.on('error', (error) => log.warn(`${id} broke the WebSocket protocol: ${error.message}`));
  }

  recordHello(name: string | undefined): void {
    this.saidHello = true;
    if (name) this.log.info(`${this.id} is ${quote(name)}`);
  }

  notify(event: WireEvent): void {
    if (this.saidHello || BASE_EVENTS.has(event.event)) this.tell(event);
  }

  tell(event: WireEvent): void {
    this.send(JSON.stringify({ type: 'event', ...event }));
  }

  /** Closes the connection, by force if the client does not answer the close. */
  disconnect(reason: string): void {
    this.socket.removeAllListeners('message');
    this.socket.closeNow(GOING_AWAY, reason);
    setTimeout(() => this.socket.terminate(), CLOSE_GRACE_MS).unref();
  }

  private send(text: string): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) {
      this.log.warn(`${this.id} has stopped reading, so it is dropped`);
      this.socket.terminate();
      return;
    }
    this.socket.send(text);
  }
}
