// A scripted adapter and a real WebSocket client, for the tests that need no editor.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import type { TestContext } from 'node:test';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { type ClientOptions, WebSocket } from 'ws';
import { type Configuration, splitStartId } from '../src/debug/configuration';
import type { DapArguments } from '../src/debug/dap';
import type { TrackedSession } from '../src/debug/session';
import type { Log } from '../src/log';
import { BridgeServer } from '../src/server/server';
import type { WindowState } from '../src/windowState';
import { FakeHost, openWindow } from './fakeHost';

export type Message = Record<string, unknown>;

export class FakeLog implements Log {
  text = '';
  readonly info = (message: string): void => void (this.text += `${message}\n`);
  readonly debug = (): void => undefined;
  readonly warn = this.info;
  readonly error = this.info;
}

/** Plays VS Code and an adapter: each request and its answer pass the tracker, as they do for real. */
export class FakeAdapter {
  readonly session: TrackedSession;
  readonly requests: { command: string; args: DapArguments }[] = [];
  answers: Record<string, (args: DapArguments) => unknown> = {};
  private seq = 0;

  constructor(window: WindowState, id = 's1', debugType = 'lldb', tagged: Configuration = {}) {
    this.session = window.sessions.begin({
      id,
      name: 'demo',
      debugType,
      ...splitStartId(tagged),
      stop: async () => {
        await new Promise(setImmediate);
        const respond = this.request('disconnect', { terminateDebuggee: true });
        this.emit('exited', { exitCode: 9 }); // as CodeLLDB does
        respond(true);
      },
      request: async (command, args) => {
        this.requests.push({ command, args });
        await new Promise(setImmediate); // the trip through VS Code's UI
        const respond = this.request(command, args);
        try {
          const body: unknown = await this.answers[command]?.(args);
          respond(true, body);
          return body;
        } catch (error) {
          respond(false);
          throw error;
        }
      },
    });
  }

  /** Shows the tracker a request, and returns the function that answers it. */
  request(command: string, args: DapArguments = {}): (success: boolean, body?: unknown) => void {
    const request: DebugProtocol.Request = { type: 'request', seq: ++this.seq, command, arguments: args };
    this.session.sentToAdapter(request);
    return (success, body) => {
      const echoed = success ? command : ''; // as CodeLLDB does
      const response: DebugProtocol.Response = { type: 'response', seq: 0, request_seq: request.seq, command: echoed, success, body };
      this.session.receivedFromAdapter(response);
    };
  }

  emit(event: string, body?: Message): void {
    const message: DebugProtocol.Event = { type: 'event', seq: 0, event, body };
    this.session.receivedFromAdapter(message);
  }

  stop(body: Message = {}): void {
    this.emit('stopped', { reason: 'breakpoint', threadId: 7, allThreadsStopped: true, ...body });
  }

  /** Makes `command` hang, and resolves to the function that answers it once it has arrived. */
  hold(command: string): Promise<(body: unknown) => void> {
    return new Promise((arrived) => {
      this.answers[command] = () => new Promise(arrived);
    });
  }
}

export class TestClient {
  private readonly messages: AsyncIterator<Buffer[], undefined>;

  private constructor(readonly socket: WebSocket) {
    this.messages = on(socket, 'message') as AsyncIterator<Buffer[], undefined>;
  }

  static async connect(url: string, options?: ClientOptions): Promise<TestClient> {
    const client = new TestClient(new WebSocket(url, options));
    await once(client.socket, 'open');
    return client;
  }

  async next(): Promise<Message> {
    const { value } = await this.messages.next();
    assert(value?.[0]);
    return JSON.parse(value[0].toString()) as Message;
  }

  /** Skips messages until the event with this name. */
  async event(name: string): Promise<Message> {
    const message = await this.next();
    return message.event === name ? message : this.event(name);
  }

  send(command: string, fields: Message = {}): void {
    this.socket.send(JSON.stringify({ type: 'request', command, id: 1, ...fields }));
  }

  async response(): Promise<Message> {
    const message = await this.next();
    return message.type === 'response' ? message : this.response();
  }

  ask(command: string, fields?: Message): Promise<Message> {
    this.send(command, fields);
    return this.response();
  }
}

export interface Bridge {
  host: FakeHost;
  window: WindowState;
  server: BridgeServer;
  log: FakeLog;
  url: string;
  client: TestClient;
}

/** Starts a server with full access and no token, and connects one client. */
export async function startBridge(t: TestContext): Promise<Bridge> {
  const host = new FakeHost();
  const window = openWindow(host);
  window.configure(['/project'], 'full');
  const log = new FakeLog();
  const server = new BridgeServer(window, log);
  const url = `ws://127.0.0.1:${await server.listen(0, undefined)}`;
  const client = await TestClient.connect(url);
  t.after(async () => {
    // Wait for the close, or its timers would reach into a later test that mocks the clock.
    const closed = once(client.socket, 'close');
    server.close('The test is over.');
    await closed;
    while (server.clientCount > 0) await new Promise<void>((resolve) => server.onClientsChanged.listen(resolve));
  });
  return { host, window, server, log, url, client };
}
