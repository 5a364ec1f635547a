import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { type Log, quote } from '../log';
import { MAX_MESSAGE_BYTES } from '../protocol.gen';
import { Signal } from '../signal';
import type { WindowState } from '../windowState';
import { Client } from './client';
import { checkHandshake, type Refusal } from './handshake';
import { GracefulSocket } from './socket';

export const LOOPBACK = '127.0.0.1';

/** The WebSocket server: it accepts clients and passes the window's events to each. */
export class BridgeServer {
  readonly onClientsChanged = new Signal();
  private readonly clients = new Set<Client>();
  private readonly upgrader = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
    WebSocket: GracefulSocket,
  });
  private http: Server | undefined;
  private clientsSeen = 0;

  constructor(
    private readonly window: WindowState,
    private readonly log: Log,
  ) {
    window.onEvent.listen((event) => {
      for (const client of this.clients) client.notify(event);
    });
    window.roster.onAsked.listen((clientId, asked) => [...this.clients].find(({ id }) => id === clientId)?.tell({ event: 'personAsked', ...asked }));
    window.roster.onChanged.listen(() => this.onClientsChanged.fire());
    window.history.onEnded.listen(({ agent, text }) => log.info(`${quote(agent)}: ${text}`));
  }

  /** An agent with two connections counts once. */
  get clientCount(): number {
    return this.window.roster.agentCount;
  }

  /** Resolves to the port that it listens on. */
  async listen(port: number, token: string | undefined): Promise<number> {
    const http = createServer((_request, response) => {
      response.writeHead(426, { Upgrade: 'websocket', Connection: 'close' });
      response.end('This is MCP Debugger Bridge. Connect with a WebSocket client.\n');
    });
    http.on('upgrade', (request, transport, head) => {
      const refusal = checkHandshake(request, token);
      if (refusal) this.refuse(transport, refusal);
      else this.accept(request, transport, head);
    });
    await once(http.listen(port, LOOPBACK), 'listening');
    http.on('error', (error) => this.log.error(`Could not accept a connection: ${error.message}`));
    this.http = http;
    return (http.address() as AddressInfo).port;
  }

  /** Frees the port and disconnects every client. It can listen again afterwards. */
  close(reason: string): void {
    this.http?.close();
    this.http?.closeAllConnections(); // A handshake under way would be judged by the old rules.
    this.http = undefined;
    for (const client of this.clients) client.disconnect(reason);
  }

  private refuse(transport: Duplex, { status, reason }: Refusal): void {
    this.log.warn(`Refused a connection: ${reason}`);
    const body = `${reason}\n`;
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`,
      'Connection: close',
      'Content-Type: text/plain',
      `Content-Length: ${Buffer.byteLength(body)}`,
      ...(status === 401 ? ['WWW-Authenticate: Bearer'] : []),
    ];
    transport.on('error', () => transport.destroy());
    transport.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => transport.destroy());
  }

  private accept(request: IncomingMessage, transport: Duplex, head: Buffer): void {
    this.upgrader.handleUpgrade(request, transport, head, (socket) => {
      socket.deferEndOf(transport);
      const client = new Client(`client-${++this.clientsSeen}`, socket, this.window, this.log);
      this.clients.add(client);
      this.window.clientConnected(client.id);
      this.log.info(`${client.id} connected`);
      socket.on('close', () => {
        this.clients.delete(client);
        this.window.clientDisconnected(client.id);
        this.log.info(`${client.id} disconnected`);
      });
    });
  }
}
