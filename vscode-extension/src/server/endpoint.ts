import { randomBytes } from 'node:crypto';
import { messageOf } from '../errors';
import type { Log } from '../log';
import type { Settings } from '../settings';
import { Signal } from '../signal';
import type { WindowState } from '../windowState';
import { BridgeServer, LOOPBACK } from './server';
import { removeWindowFile, writeWindowFile } from './windowFile';

export type Status = { port: number; clients: number } | { offBecause: string };

export interface EndpointConfig extends Settings {
  folders: string[];
  isTrusted: boolean;
}

interface Binding {
  wantedPort: number;
  port: number;
  token: string | undefined;
}

/** Keeps the server and the window file in line with the settings, the folders and workspace trust. */
export class Endpoint {
  readonly onStatus = new Signal<[Status]>();
  /** Something that the person should see without opening the log. */
  readonly onProblem = new Signal<[string]>();
  private readonly token = randomBytes(32).toString('hex');
  private readonly server: BridgeServer;
  private binding: Binding | undefined;
  /** Changes apply one at a time, because listening takes a turn of the event loop. */
  private queue = Promise.resolve();

  constructor(
    private readonly window: WindowState,
    private readonly windowsDirectory: string,
    private readonly log: Log,
  ) {
    this.server = new BridgeServer(window, log);
    this.server.onClientsChanged.listen(() => this.reportListening());
  }

  /** Undefined while the window is not listening. */
  get url(): string | undefined {
    return this.binding && urlOf(this.binding);
  }

  /** The address has the token even while none is required, so that it still works once one is. */
  get urlWithToken(): string | undefined {
    return this.url && `${this.url}/?token=${this.token}`;
  }

  configure(config: EndpointConfig): Promise<void> {
    this.window.configure(config.folders, config.access);
    this.queue = this.queue
      .then(() => this.apply(config))
      .catch((error: unknown) => {
        this.turnOff(`${messageOf(error)}. Correct that, then reload the window.`);
        this.reportProblem(`Could not start: ${messageOf(error)}. Correct that, then reload the window.`);
      });
    return this.queue;
  }

  close(): Promise<void> {
    this.queue = this.queue.then(() => this.unbind('The window is closing.'));
    return this.queue;
  }

  private async apply({ port, requireToken, folders, isTrusted }: EndpointConfig): Promise<void> {
    if (!isTrusted) {
      this.turnOff('The workspace is not trusted. Trust it to let agents connect.');
      return;
    }
    const token = requireToken ? this.token : undefined;
    if (this.binding?.wantedPort !== port || this.binding.token !== token) {
      this.unbind('The settings changed.');
      this.binding = { wantedPort: port, port: await this.listen(port, token), token };
      this.log.info(`Listening on ${urlOf(this.binding)}`);
      if (!requireToken) this.log.warn('No token is required, so other users of this machine can connect and run code as you.');
    }
    writeWindowFile(this.windowsDirectory, { url: urlOf(this.binding), token, folders });
    this.reportListening();
  }

  private async listen(port: number, token: string | undefined): Promise<number> {
    try {
      return await this.server.listen(port, token);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (port === 0 || (code !== 'EADDRINUSE' && code !== 'EACCES')) throw error;
      const free = await this.server.listen(0, token);
      this.reportProblem(`Port ${port} is ${code === 'EACCES' ? 'reserved' : 'taken'}, so this window listens on port ${free}.`);
      return free;
    }
  }

  private unbind(reason: string): void {
    removeWindowFile(this.windowsDirectory);
    this.binding = undefined;
    this.server.close(reason);
  }

  private turnOff(because: string): void {
    this.unbind('The window stopped listening.');
    this.log.warn(`Not listening. ${because}`);
    this.onStatus.fire({ offBecause: because });
  }

  private reportProblem(message: string): void {
    this.log.warn(message);
    this.onProblem.fire(message);
  }

  private reportListening(): void {
    if (this.binding) this.onStatus.fire({ port: this.binding.port, clients: this.server.clientCount });
  }
}

function urlOf({ port }: Binding): string {
  return `ws://${LOOPBACK}:${port}`;
}
